#include "sidedata/LineTable.h"

namespace bough::side {

static void noteFunctions(const Profile &source,
                          const Column<ContextId, Fate> &fates,
                          Builder &target) {
  MetricId calls = source.findMetric(metrics::Calls.name);
  std::map<FrameId, bool> hidden;
  for (ContextId context : source.contexts())
    if (calls && fates[context] != Fate::Kept &&
        source.self(calls)[context] != 0 &&
        source.frame(context).kind == FrameKind::Function)
      hidden[source.frameId(context)] |= fates[context] != Fate::Dropped;
  for (auto [id, wasHidden] : hidden) {
    const Frame &function = source.frames()[id];
    attach(target, Root,
           UncountedFunction{function.name, function.file, wasHidden});
  }
}

/// The executions of a hidden or pruned context move, and keep their lines.
static void noteLines(const Profile &source,
                      const Column<ContextId, Fate> &fates, Builder &target) {
  MetricId executions = source.findMetric(metrics::Executions.name);
  std::map<std::string, std::set<std::uint32_t>> files;
  for (const LocatedValue &row : source.locatedValues())
    if (row.metric == executions && fates[row.context] == Fate::Dropped) {
      const Location &location = source.locations()[row.location];
      files[location.file].insert(location.line);
    }
  for (const auto &[file, lines] : files)
    attach(target, Root, UncountedLines{file, {lines.begin(), lines.end()}});
}

void noteUncounted(const Profile &source, const Column<ContextId, Fate> &fates,
                   Builder &target) {
  noteFunctions(source, fates, target);
  noteLines(source, fates, target);
}

Uncounted::Uncounted(const Profile &profile) {
  Attached onRoot = profile.attachments(Root);
  for (const auto &row : read<UncountedFunction>(onRoot))
    Functions[{row.data.name, row.data.file}] |= row.data.hidden;
  for (const auto &row : read<UncountedLines>(onRoot))
    for (std::uint32_t line : row.data.lines)
      Lines.emplace(row.data.file, line);
}

bool Uncounted::isHidden(const FunctionLines &function) const {
  auto found = Functions.find({function.name, function.file});
  return found != Functions.end() && found->second;
}

bool Uncounted::hasFunction(const FunctionLines &function, Value calls) const {
  return calls == 0 ? Functions.contains({function.name, function.file})
                    : isHidden(function);
}

} // namespace bough::side
