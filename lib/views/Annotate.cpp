#include "bough/views/Annotate.h"

#include "bough/Costs.h"
#include "bough/views/CallSites.h"
#include "model/Descriptions.h"
#include "model/Placeholders.h"
#include "sidedata/CallSites.h"
#include "sidedata/LineTable.h"
#include "symbolize/Disassembly.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::views {
namespace {

using Function = Annotation::Function;
/// Whether the function with this name is wanted.
using Choice = std::function<bool(const std::string &)>;

/// Chooses the metric to show by line. Some, such as calls and wall time, are
/// not known by line, so unless the user has named one this falls back to one
/// that is. Failing that, the lines that make calls can still be shown.
MetricId chooseMetric(const View &view, const Selection &selection,
                      bool showsCalls) {
  const Profile &profile = view.profile;
  const auto hasLines = [&](MetricId metric) {
    return std::ranges::count(profile.locatedValues(), metric,
                              &LocatedValue::metric) > 0;
  };
  if (hasLines(view.metric))
    return view.metric;
  for (const Metric *metric :
       {&metrics::Executions, &metrics::Cost, &metrics::Cpu})
    if (MetricId id = profile.findMetric(metric->name);
        selection.metric.empty() && hasLines(id))
      return id;
  if (showsCalls &&
      std::ranges::count(profile.attachments(), side::CallingLine::Rules.name,
                         &Attachment::name) > 0)
    return view.metric;
  throwEmpty(
      view,
      fmt::format("the profile has no {} by line; record a longer run, or {}",
                  profile.metrics()[view.metric].name,
                  howToMeasure(metrics::Executions.name)));
}

/// Gives a count of zero to the lines that have code and are known not to have
/// run.
void addLinesNeverRun(const Profile &profile,
                      std::vector<Function> &functions) {
  std::map<std::pair<std::string, std::string>, Function *> byName;
  for (Function &function : functions)
    byName[{profile.frames()[function.function].name, function.file}] =
        &function;
  const side::Uncounted uncounted(profile);
  for (const auto &[root, table, weight] :
       side::read<side::FunctionLines>(profile.attachments(Root))) {
    // What a hidden function ran is among its callers' lines.
    if (uncounted.isHidden(table))
      continue;
    for (const side::FunctionLines::Line &line : table.lines)
      if (auto found = byName.find({table.name, table.fileOf(line)});
          found != byName.end() &&
          !uncounted.hasLine(table.fileOf(line), line.line))
        if (auto &count = found->second->lines[line.line].executions; !count)
          count = 0;
  }
}

std::pair<Value, Value> weightOf(const Annotation::Call &call) {
  return {call.cost, call.calls};
}

/// Shows the time of page faults as if the line had called the kernel.
void addFault(Annotation::Line &line, FrameId kernel, Value cost) {
  if (line.calls.empty())
    line.calls.push_back({kernel});
  line.calls.front().cost += cost;
}

void addFunctions(Annotation &view, const Choice &isWanted) {
  const Profile &profile = view.profile;
  const MetricId executions = profile.findMetric(metrics::Executions.name);
  std::map<std::pair<FrameId, std::string>, Function> found;
  for (const LocatedValue &row : profile.locatedValues()) {
    const Location &location = profile.locations()[row.location];
    if ((row.metric != view.byLine && row.metric != executions) ||
        !location.line)
      continue;
    const ContextId parent = profile.parent(row.context);
    const bool isFault =
        profile.frame(row.context).name == placeholders::Kernel &&
        parent != Root;
    Function &function = found[{
        functionOf(profile, profile.frameId(isFault ? parent : row.context)),
        location.file}];
    Annotation::Line &line = function.lines[location.line];
    if (isFault) {
      addFault(line, profile.frameId(row.context), row.value);
      continue;
    }
    if (row.metric == executions)
      line.executions = line.executions.value_or(0) + row.value;
    if (row.metric == view.byLine) {
      line.value += row.value;
      function.value += row.value;
    }
  }
  for (const auto &[edge, sites] : callSites(profile, view.byLine))
    for (const auto &[file, line, calls, cost, estimated] : sites)
      if (line)
        found[{edge.first, file}].lines[line].calls.push_back(
            {edge.second, calls, cost, estimated});
  for (auto &[key, function] : found)
    if (isWanted(profile.frames()[key.first].name)) {
      std::tie(function.function, function.file) = key;
      for (auto &[number, line] : function.lines)
        std::ranges::stable_sort(line.calls, std::greater(), weightOf);
      view.functions.push_back(std::move(function));
    }
  addLinesNeverRun(profile, view.functions);
  std::ranges::stable_sort(
      view.functions, std::greater(), [](const Function &function) {
        std::pair<Value, Value> heaviestCall;
        for (const auto &[number, line] : function.lines)
          if (!line.calls.empty())
            heaviestCall = std::max(heaviestCall, weightOf(line.calls.front()));
        return std::pair(function.value, heaviestCall);
      });
}

/// The module at `path`, as long as that names one build.
ModuleFile findModule(const Profile &profile, const std::string &path) {
  const std::set<Module> &modules = profile.metadata().modules;
  const auto module = std::ranges::find(modules, path, &Module::path);
  if (module == modules.end() || module->buildId.empty())
    throw Error(path +
                " has no build ID to know it by; link it with --build-id");
  if (std::ranges::count(modules, path, &Module::path) > 1)
    throw Error("the profile sums several builds of " + path);
  return {module->path, module->buildId};
}

void addSymbols(Annotation &view, const Choice &isWanted,
                std::size_t listings) {
  const Profile &profile = view.profile;
  std::map<std::pair<std::string, std::string>, std::map<std::uint64_t, Value>>
      samples;
  for (const LocatedValue &row : profile.locatedValues())
    if (const Location &at = profile.locations()[row.location];
        row.metric == view.byLine && !at.symbol.empty() && at.address &&
        isWanted(at.symbol))
      samples[{at.module, at.symbol}][at.address] += row.value;
  for (const auto &[key, byAddress] : samples) {
    view.symbols.push_back({key.second, key.first});
    for (const auto &[address, value] : byAddress)
      view.symbols.back().value += value;
  }
  std::ranges::stable_sort(view.symbols, std::greater(),
                           &Annotation::Symbol::value);
  view.symbolCount = view.symbols.size();
  if (listings > 0 && listings < view.symbolCount)
    view.symbols.resize(listings);

  for (Annotation::Symbol &symbol : view.symbols) {
    const Binary binary(findModule(profile, symbol.module));
    if (!binary.problem().empty())
      throw Error(symbol.module + " " + binary.problem());
    auto &byAddress = samples[{symbol.module, symbol.name}];
    for (const auto &[address, text, file, line] :
         disassemble(binary, byAddress.begin()->first))
      symbol.instructions.push_back(
          {address, text, file, line, byAddress[address]});
  }
}

} // namespace

Annotation annotate(const Profile &profile, const Selection &selection,
                    const AnnotateOptions &options) {
  Annotation view{
      select(profile, selection, {.system = Annotation::UsualSystem})};
  view.byLine = chooseMetric(view, selection, !options.assembly);

  const std::string &pattern = options.function;
  std::set<std::string> chosen;
  if (!pattern.empty())
    for (FrameId frame : findFrames(view.profile, pattern))
      chosen.insert(view.profile.frames()[frame].name);
  const auto isWanted = [&](const std::string &name) {
    return pattern.empty() || chosen.contains(name);
  };
  if (options.assembly)
    addSymbols(view, isWanted, options.listings);
  else
    addFunctions(view, isWanted);

  if (!view.symbols.empty() || !view.functions.empty())
    return view;
  if (!pattern.empty())
    throwEmpty(view,
               fmt::format("no function with samples or counts matches \"{}\"",
                           pattern));
  throw Error(options.assembly ? "no sample lies in a machine function"
                               : "no sample lies on a known line");
}

void writeJson(std::ostream &out, const Annotation &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.field("by_line", view.profile.metrics()[view.byLine].name);
    json.objects("functions", view.functions, [&](const Function &function) {
      json.field("name", json.names[function.function]);
      json.field("file", function.file);
      json.field("self", function.value);
      json.objects("lines", function.lines, [&](const auto &line) {
        json.field("line", line.first);
        json.field("self", line.second.value);
        if (line.second.executions)
          json.field("executions", *line.second.executions);
        if (!line.second.calls.empty())
          json.objects("callees", line.second.calls, [&](const auto &call) {
            json.field("name", json.names[call.callee]);
            json.field("calls", call.calls);
            json.field("cost", call.cost);
            json.field("estimated", call.estimated);
          });
      });
    });
    json.objects("symbols", view.symbols, [&](const auto &symbol) {
      json.field("name", symbol.name);
      json.field("self", symbol.value);
      json.objects("instructions", symbol.instructions, [&](const auto &it) {
        json.field("address", it.address);
        json.field("text", it.text);
        json.field("file", it.file);
        json.field("line", it.line);
        json.field("self", it.value);
      });
    });
  });
}

} // namespace bough::views
