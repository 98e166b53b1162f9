#include "recording/Lines.h"

#include "recording/Measures.h"
#include "sidedata/LineTable.h"

#include <set>

namespace bough::recording {

void LineCounts::add(Context &scope, uint32_t stretch, int64_t count) {
  if (count == 0)
    return;
  int64_t &sum = byScope[&scope][stretch];
  sum = toValue(__int128{sum} + count);
}

void LineCounts::finish(const Image &image, SourceTree &tree,
                        Builder &builder) const {
  // Among stretches with equal counts the first one wins, so that the result
  // does not depend on the addresses of contexts.
  using Best = std::tuple<int64_t, int64_t, Context *>;
  std::map<std::tuple<const Context *, std::string_view, uint32_t>, Best> lines;
  for (const auto &[scope, stretches] : byScope) {
    const Context *function = scope;
    while (function->parent && function->frame != function->function)
      function = function->parent;
    for (const auto &[stretch, count] : stretches) {
      Best &best = lines[{function, image.frames[stretch].file,
                          image.frames[stretch].info.line}];
      best = std::max(best, Best{count, -int64_t{stretch}, scope});
    }
  }
  for (const auto &[line, best] : lines) {
    const auto &[function, file, number] = line;
    const auto &[count, stretch, scope] = best;
    const MetricId executions = builder.metric(metrics::Executions);
    builder.add(tree.idOf(*scope), executions, count);
    builder.locate(tree.idOf(*scope),
                   {.file = std::string(file), .line = number}, executions,
                   count);
  }
}

void addLineTable(const Image &image, Builder &builder) {
  std::map<uint32_t, std::set<std::pair<std::string_view, uint32_t>>>
      linesByFunction;
  for (const ImageFunction &function : image.functions) {
    if (function.mode != abi::Mode::Lines)
      continue;
    builder.metric(metrics::Executions);
    for (uint32_t node = 1; node < function.nodes.size(); ++node) {
      const ImageFrame &frame = image.frames[function.nodes[node].frame];
      if (frame.info.kind != abi::FrameKind::Line)
        continue;
      uint32_t owner = node;
      while (image.frames[function.nodes[owner].frame].info.kind !=
             abi::FrameKind::Function)
        owner = function.nodes[owner].parent;
      linesByFunction[function.nodes[owner].frame].emplace(frame.file,
                                                           frame.info.line);
    }
  }
  for (const auto &[index, lines] : linesByFunction) {
    const ImageFrame &function = image.frames[index];
    side::FunctionLines table{std::string(function.name),
                              function.info.flags & abi::SystemFrame ? "system"
                                                                     : "",
                              std::string(function.file), function.info.line};
    for (const auto &[file, line] : lines)
      table.lines.push_back(
          {std::string(file == function.file ? "" : file), line});
    side::attach(builder, Root, std::move(table));
  }
}

} // namespace bough::recording
