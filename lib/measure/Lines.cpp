#include "measure/Lines.h"

#include "bough/Costs.h"
#include "measure/Vocabulary.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace bough {
namespace {

/// One row of `attachments::Lines`.
struct Declared {
  std::string name, file;
  std::uint32_t line;
  bool system;
  std::vector<std::pair<std::string, std::uint32_t>> lines;
};

std::vector<Declared> declaredFunctions(const Profile &profile) {
  std::vector<Declared> functions;
  forEachAttached(
      profile, attachments::Lines,
      [&](const Attachment &, const Fields &fields) {
        Declared &function = functions.emplace_back(
            Declared{fields.text(0), fields.text(2),
                     static_cast<std::uint32_t>(fields.number(3)),
                     !fields.text(1).empty()});
        for (std::size_t index = 4; index < fields.size(); index += 2)
          function.lines.emplace_back(
              fields.text(index).empty() ? function.file : fields.text(index),
              fields.number(index + 1));
      });
  return functions;
}

} // namespace

std::vector<AnnotatedFunction> annotate(const Profile &profile,
                                        MetricId metric) {
  const MetricId executions = profile.findMetric(metrics::Executions.name);
  std::map<std::pair<FrameId, std::string>, AnnotatedFunction> found;
  for (const LocatedValue &row : profile.locatedValues()) {
    const Location &location = profile.locations()[row.location];
    if ((row.metric != metric && row.metric != executions) || !location.line ||
        row.context == Root)
      continue;
    const FrameId function = functionOf(profile, profile.frameId(row.context));
    AnnotatedFunction &annotated = found[{function, location.file}];
    annotated.function = function;
    annotated.file = location.file;
    LineCost &line = annotated.lines[location.line];
    if (row.metric == executions)
      line.executions = line.executions.value_or(0) + row.value;
    if (row.metric == metric)
      line.value += row.value, annotated.value += row.value;
  }

  std::map<std::pair<std::string, std::string>, AnnotatedFunction *> byName;
  for (auto &[key, annotated] : found)
    byName[{profile.frames()[key.first].name, key.second}] = &annotated;
  for (const Declared &function : declaredFunctions(profile))
    for (const auto &[file, number] : function.lines)
      if (const auto annotated = byName.find({function.name, file});
          annotated != byName.end())
        if (auto &count = annotated->second->lines[number].executions; !count)
          count = 0;

  std::vector<AnnotatedFunction> functions;
  for (auto &[key, annotated] : found)
    functions.push_back(std::move(annotated));
  std::ranges::stable_sort(functions, std::greater(),
                           &AnnotatedFunction::value);
  return functions;
}

std::vector<std::string> readSourceLines(const std::string &file) {
  std::vector<std::string> lines;
  if (std::error_code error; !std::filesystem::is_regular_file(file, error))
    return lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);)
    lines.push_back(line.ends_with('\r') ? line.substr(0, line.size() - 1)
                                         : line);
  return lines;
}

std::map<std::string, FileCoverage> coverage(const Profile &profile,
                                             bool systemHeaders) {
  const MetricId executions = requireMetric(profile, metrics::Executions.name);
  const Column<FrameId, Cost> costs =
      functionCosts(profile, profile.metric(metrics::Calls.name));
  // A function that several files can have is told by its file too.
  std::map<std::pair<std::string, std::string>, Value> calls;
  for (FrameId id : costs.ids())
    if (const Frame &frame = profile.frames()[id];
        frame.kind == FrameKind::Function)
      calls[{frame.name, frame.file}] += costs[id].self;

  std::map<std::string, FileCoverage> files;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Declared &function : declaredFunctions(profile)) {
    if (function.system && !systemHeaders)
      continue;
    if (seen.emplace(function.name, function.file).second)
      files[function.file].functions.push_back(
          {function.name, function.line,
           calls[{function.name, function.file}]});
    for (const auto &[file, line] : function.lines)
      files[file].lines[line];
  }
  for (const LocatedValue &row : profile.locatedValues()) {
    const Location &location = profile.locations()[row.location];
    if (const auto file = files.find(location.file);
        row.metric == executions && file != files.end())
      file->second.lines[location.line] += row.value;
  }
  for (auto &[name, file] : files)
    std::ranges::stable_sort(file.functions, {}, &FileCoverage::Function::line);
  return files;
}

} // namespace bough
