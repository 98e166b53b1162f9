// The call graph with every metric, for KCachegrind and callgrind_annotate.
// Loops are part of their functions.

#include "bough/CallGraph.h"
#include "bough/Merge.h"
#include "bough/Names.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "formats/CallgrindMarks.h"
#include "support/Text.h"

#include <algorithm>
#include <ostream>

namespace bough {
namespace {

using Costs = std::vector<Value>;

/// Spells each name once. Even one that is used once gets a number, so that a
/// name which begins with a number in parentheses is not mistaken for one.
class NameTable {
public:
  std::string operator()(std::string_view name) {
    std::string text = trim(name).empty() ? "???" : printable(name);
    auto [entry, isNew] = Ids.try_emplace(text, Ids.size() + 1);
    return '(' + std::to_string(entry->second) + (isNew ? ") " + text : ")");
  }

private:
  std::map<std::string, std::size_t> Ids;
};

class CallgrindWriter {
public:
  CallgrindWriter(const Profile &profile, const WriteOptions &options,
                  std::ostream &out)
      : Input(profile), Events(allMetrics(profile, options)),
        Names(exportedNames(profile)), Out(out) {
    for (MetricId metric : Events)
      Graphs.emplace_back(profile, metric);
    collectLines();
  }

  void write() {
    writeHeader();
    for (FrameId function : Graphs.front().functions()) {
      Out << '\n';
      writePlace(function, "ob=", "fl=", "fn=");
      writeSelfCosts(function);
      writeCalls(function);
    }
    Out << "\ntotals:";
    for (MetricId metric : Events)
      Out << ' ' << Input.total(metric);
    Out << '\n';
  }

private:
  /// Lines in other files are not written, since they would split the function
  /// in callgrind_annotate.
  void collectLines() {
    for (const LocatedValue &row : Input.locatedValues()) {
      FrameId function = functionOf(Input, Input.frameId(row.context));
      const Location &location = Input.locations()[row.location];
      if (location.file != Input.frames()[function].file)
        continue;
      Costs &costs = Lines[function][location.line];
      costs.resize(Events.size());
      costs[std::ranges::find(Events, row.metric) - Events.begin()] +=
          row.value;
    }
  }

  void writeHeader() {
    Out << "# callgrind format\nversion: 1\ncreator: bough\n";
    if (std::string command = commandOf(Input); !command.empty())
      Out << "cmd: " << printable(command) << '\n';
    if (!Input.findMetric(metrics::Calls.name))
      Out << "desc: " << UncountedCalls << '\n';
    Out << "positions: line\n";

    std::vector<std::string> words;
    for (MetricId metric : Events) {
      const auto &[name, unit] = Input.metrics()[metric];
      std::string word = printable(name);
      std::ranges::replace_if(
          word, [](char c) { return c == ' ' || c == ':' || c == '='; }, '_');
      while (word.empty() || std::ranges::count(words, word) > 0)
        word += '_';
      Out << "event: " << word << " : " << printable(name + " (" + unit + ')')
          << '\n';
      words.push_back(word);
    }
    Out << "events: " << join(words, " ") << '\n';
  }

  void writePlace(FrameId function, const char *object, const char *file,
                  const char *name) {
    const Frame &frame = Input.frames()[function];
    Out << object << Objects(frame.module) << '\n';
    Out << file << Files(frame.file) << '\n';
    Out << name << Functions(Names[function]) << '\n';
  }

  void writeCosts(std::uint32_t line, const Costs &costs) {
    Out << line;
    for (Value cost : costs)
      Out << ' ' << cost;
    Out << '\n';
  }

  /// What has no line of its own goes to the function's first.
  void writeSelfCosts(FrameId function) {
    Costs rest;
    for (const CallGraph &graph : Graphs)
      rest.push_back(graph.cost(function).self);
    for (const auto &[line, costs] : Lines[function]) {
      writeCosts(line, costs);
      std::ranges::transform(rest, costs, rest.begin(), std::minus());
    }
    writeCosts(Input.frames()[function].line, rest);
  }

  /// The graphs of all metrics have the same edges.
  void writeCalls(FrameId function) {
    std::span<const CallGraph::Edge> edges = Graphs.front().callees(function);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      Costs costs;
      for (const CallGraph &graph : Graphs)
        costs.push_back(graph.callees(function)[i].cost);
      writePlace(edges[i].callee, "cob=", "cfi=", "cfn=");
      // After `calls=0`, callgrind_annotate takes the cost for the caller's
      // own.
      Out << "calls=" << std::max<Value>(edges[i].calls, 1) << ' '
          << Input.frames()[edges[i].callee].line << '\n';
      writeCosts(Input.frames()[function].line, costs);
    }
  }

  const Profile &Input;
  std::vector<MetricId> Events;
  std::vector<CallGraph> Graphs;
  Column<FrameId, std::string> Names;
  std::map<FrameId, std::map<std::uint32_t, Costs>> Lines;
  NameTable Objects, Files, Functions;
  std::ostream &Out;
};

} // namespace

void writeCallgrind(const Profile &profile, const WriteOptions &options,
                    std::ostream &out) {
  CallgrindWriter(sumThreads(profile), options, out).write();
}

} // namespace bough
