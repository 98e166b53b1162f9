#include "bough/views/Coverage.h"

#include "bough/Costs.h"
#include "bough/Names.h"
#include "model/Placeholders.h"
#include "sidedata/LineTable.h"
#include "support/Text.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <fmt/format.h>
#include <ostream>

namespace bough::views {
namespace {

/// A function that several files can have is told by its file too.
using FunctionKey = std::pair<std::string, std::string>;

std::map<FunctionKey, Value> callsByFunction(const Profile &profile) {
  const Column<FrameId, Cost> costs =
      functionCosts(profile, profile.metric(metrics::Calls.name));
  std::map<FunctionKey, Value> calls;
  for (FrameId id : costs.ids())
    if (const Frame &frame = profile.frames()[id];
        frame.kind == FrameKind::Function)
      calls[{frame.name, frame.file}] += costs[id].self;
  return calls;
}

void addExecutions(const Profile &profile,
                   std::map<std::string, Coverage::File> &files) {
  const MetricId executions = profile.metric(metrics::Executions.name);
  for (const LocatedValue &row : profile.locatedValues()) {
    const Location &location = profile.locations()[row.location];
    if (auto file = files.find(location.file);
        row.metric == executions && file != files.end())
      file->second.lines[location.line] += row.value;
  }
}

} // namespace

std::size_t Coverage::File::functionsRun() const {
  return std::ranges::count_if(functions,
                               [](const Function &it) { return it.calls > 0; });
}

std::size_t Coverage::File::linesRun() const {
  return std::ranges::count_if(
      lines, [](const auto &line) { return line.second > 0; });
}

Coverage coverage(const Profile &profile, const Selection &selection,
                  bool systemHeaders) {
  Coverage view{select(profile, selection,
                       {&metrics::Executions, Coverage::UsualSystem})};
  const side::Uncounted uncounted(view.profile);
  const std::map<FunctionKey, Value> calls = callsByFunction(view.profile);
  std::size_t functionsLeftOut = 0, linesLeftOut = 0;

  std::map<std::string, Coverage::File> files;
  std::set<FunctionKey> seen;
  for (const auto &[root, function, weight] :
       side::read<side::FunctionLines>(view.profile.attachments(Root))) {
    if (!function.origin.empty() && !systemHeaders)
      continue;
    for (const side::FunctionLines::Line &line : function.lines)
      files[function.fileOf(line)].lines[line.line];
    const FunctionKey key{function.name, function.file};
    if (!seen.insert(key).second)
      continue;
    // A function that has a context but no calls has run all the same, as when
    // it was called before a snapshot.
    const auto found = calls.find(key);
    const Value count = found == calls.end() ? 0 : found->second;
    if (uncounted.hasFunction(function, count) ||
        (found != calls.end() && count == 0))
      ++functionsLeftOut;
    else
      files[function.file].functions.push_back(
          {function.name, function.line, count});
  }
  addExecutions(view.profile, files);

  for (auto &[path, file] : files) {
    linesLeftOut += std::erase_if(file.lines, [&](const auto &line) {
      return line.second == 0 && uncounted.hasLine(path, line.first);
    });
    std::ranges::stable_sort(file.functions, {}, &Coverage::Function::line);
    file.path = path;
    if (!file.functions.empty() || !file.lines.empty())
      view.files.push_back(std::move(file));
  }
  if (functionsLeftOut + linesLeftOut > 0)
    view.profile.metadata().warnings.insert(fmt::format(
        "coverage leaves out {} and {} that ran, as their counts lie outside "
        "the filters or the interval",
        counted(functionsLeftOut, "function"), counted(linesLeftOut, "line")));
  // Release 0.1 pruned without noting what it took.
  if (uncounted.empty() &&
      std::ranges::count(view.profile.frames(), placeholders::Pruned,
                         &Frame::name) > 0)
    view.profile.metadata().warnings.insert(
        "the profile was pruned, so a function without calls may have run");
  return view;
}

void writeLcov(std::ostream &out, const Coverage &view) {
  for (const Coverage::File &file : view.files) {
    out << "SF:" << printable(file.path) << '\n';
    for (const Coverage::Function &function : file.functions)
      out << "FN:" << function.line << ',' << printable(function.name) << '\n';
    for (const Coverage::Function &function : file.functions)
      out << "FNDA:" << function.calls << ',' << printable(function.name)
          << '\n';
    out << "FNF:" << file.functions.size() << "\nFNH:" << file.functionsRun()
        << '\n';
    for (const auto &[line, count] : file.lines)
      out << "DA:" << line << ',' << count << '\n';
    out << "LF:" << file.lines.size() << "\nLH:" << file.linesRun()
        << "\nend_of_record\n";
  }
}

void writeJson(std::ostream &out, const Coverage &view) {
  JsonWriter json(out);
  json.object([&] {
    json.objects("files", view.files, [&](const Coverage::File &file) {
      json.field("file", file.path);
      json.objects("functions", file.functions, [&](const auto &function) {
        json.field("name", fullName({.name = function.name}));
        json.field("line", function.line);
        json.field("calls", function.calls);
      });
      json.objects("lines", file.lines, [&](const auto &line) {
        json.field("line", line.first);
        json.field("executions", line.second);
      });
    });
    json.list("warnings", warningsOf(view.profile.metadata()));
  });
}

} // namespace bough::views
