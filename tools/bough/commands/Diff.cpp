#include "Comparing.h"
#include "analysis/Repeats.h"
#include "bough/Check.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <iostream>

namespace bough::cli {
namespace {

const char *nameOf(Presence presence) {
  constexpr const char *spellings[] = {"both", "new", "removed"};
  return spellings[static_cast<int>(presence)];
}

/// A line of any of the tables.
struct Row {
  Delta delta;
  Presence presence = Presence::Both;
  /// Figures between the change and the name.
  std::vector<std::string> extra;
  std::string name;
};

/// Puts the greatest change first, whatever its sign.
template <typename Item, typename DeltaOf>
void sortByChange(std::vector<Item> &items, DeltaOf deltaOf) {
  std::ranges::stable_sort(items, std::greater(), [&](const Item &item) {
    return std::abs(deltaOf(item).change());
  });
}

/// One metric of a diff.
class Section {
public:
  Section(const Diff &diff, Diff::Measure measure, const Presentation &style,
          RowLimit limit)
      : Difference(diff), Measure(std::move(measure)),
        Total(diff.total(Measure)),
        Shown(diff.tree(), diff.tree().metric(Measure.metric), style),
        Limit(limit) {}

  void print(std::string_view by) const {
    printTotal();
    if (by == "cause")
      printCauses();
    else if (by == "context")
      printContexts();
    else if (by == "function")
      printFunctions();
    else
      printEdges();
  }

  void printMoves() const {
    std::vector moves(Difference.moves().begin(), Difference.moves().end());
    if (moves.empty())
      return;
    Column<ContextId, Value> weight = Shown.profile.inclusive(Shown.metric);
    std::ranges::stable_sort(moves, std::greater(),
                             [&](const Move &move) { return weight[move.to]; });
    RowLimit limit{Limit.rows == 0 ? 0U : 4U};
    std::cout << '\n';
    for (const Move &move : std::span(moves).first(limit.of(moves.size())))
      std::cout << (move.renamed ? "renamed  " : "moved    ")
                << printable(Shown.path(move.from)) << "\n     to  "
                << printable(Shown.path(move.to)) << '\n';
    limit.printRest(std::cout, moves.size(), "move");
  }

  void write(JsonWriter &json, std::string_view by) const {
    json.field("metric", Measure.metric);
    json.field("unit", Shown.description().unit);
    json.field("normalized", Measure.normalize);
    writeDelta(json, "total", Total);
    if (by == "cause")
      writeCauses(json);
    else if (by == "context")
      writeContexts(json);
    if (by == "cause" || by == "function")
      writeFunctions(json);
    else if (by == "edge")
      writeEdges(json);
    json.objects("moves", Difference.moves(), [&](const Move &move) {
      json.field("kind", move.renamed ? "renamed" : "moved");
      Shown.writePath(json, move.from, "from");
      Shown.writePath(json, move.to, "to");
    });
  }

private:
  void printTotal() const {
    std::string text =
        fmt::format("{}: {} -> {}", printable(Measure.metric),
                    Shown.format(Total.before), Shown.format(Total.after));
    std::cout << styled(text, Style::Bold, std::cout);
    if (Total.change() != 0)
      std::cout << fmt::format(" ({}{})", formatRelativeChange(Total),
                               Total.isSignificant() ? ""
                                                     : ", within the noise");
    std::cout << '\n';
  }

  /// `count` rows differ, of which `rows` are to be shown.
  void printRows(const std::vector<Row> &rows, std::size_t count,
                 std::vector<std::string> headings) const {
    std::string noun = headings.back();
    headings.insert(headings.begin(), {"before", "after", "change", ""});
    Table table(std::move(headings), Overflow::Wrap);
    for (const auto &[delta, presence, extra, name] : rows) {
      std::vector<std::string> cells{Shown.format(delta.before),
                                     Shown.format(delta.after),
                                     formatChange(delta, Shown.description()),
                                     formatRelativeChange(delta, presence)};
      cells.insert(cells.end(), extra.begin(), extra.end());
      cells.push_back(name);
      table.add(std::move(cells), styleOf(delta));
    }
    table.print(std::cout);
    if (count == 0)
      std::cout << (Total.noise > 0 ? "No difference beyond the noise.\n"
                                    : "No difference.\n");
    Limit.printRest(std::cout, count, noun);
  }

  void printCauses() const {
    auto [causes, count] =
        Difference.causes(Measure, Limit.rows == 0 ? SIZE_MAX : Limit.rows);
    Column<ContextId, Delta> calls, iterations;
    if (Difference.hasMetric(metrics::Calls.name)) {
      calls = Difference.counts(metrics::Calls);
      iterations = Difference.counts(metrics::Iterations);
    }
    std::vector<Row> rows;
    for (const auto &[context, kind, delta] : causes) {
      bool isLoop = Shown.profile.frame(context).kind == FrameKind::Loop;
      std::string note;
      if (kind == Cause::Kind::Executed) {
        const Delta &times = (isLoop ? iterations : calls)[context];
        if (times.before != delta.before)
          note = fmt::format("  ({} {})", isLoop ? "iterations" : "calls",
                             formatCounts(times));
      } else if (kind == Cause::Kind::Spread) {
        note = "  (inclusive, spread over its callees)";
      }
      rows.push_back({delta,
                      Difference.presence(context),
                      {},
                      Shown.path(context, 70) + note});
    }
    printRows(rows, count, {"cause"});
  }

  std::vector<ContextId> changedContexts(const Diff::Contexts &deltas) const {
    std::vector<ContextId> changed;
    for (ContextId context : Shown.profile.contexts())
      if (deltas.inclusive[context].isSignificant() ||
          deltas.self[context].isSignificant())
        changed.push_back(context);
    sortByChange(changed, [&](ContextId it) { return deltas.inclusive[it]; });
    return changed;
  }

  std::string formatIfSignificant(const Delta &delta) const {
    return delta.isSignificant() ? formatChange(delta, Shown.description())
                                 : "";
  }

  void printContexts() const {
    Diff::Contexts deltas = Difference.contexts(Measure);
    std::vector<ContextId> changed = changedContexts(deltas);
    std::vector<Row> rows;
    for (ContextId context : std::span(changed).first(Limit.of(changed.size())))
      rows.push_back({deltas.inclusive[context],
                      Difference.presence(context),
                      {formatIfSignificant(deltas.self[context])},
                      Shown.path(context, 70)});
    printRows(rows, changed.size(), {"self", "context"});
  }

  void printFunctions() const {
    std::vector<Diff::Function> changed = Difference.functions(Measure);
    std::erase_if(changed, [](const Diff::Function &it) {
      return !it.self.isSignificant() && !it.inclusive.isSignificant();
    });
    // The functions whose own cost changed come before their callers.
    sortByChange(changed,
                 [](const Diff::Function &it) { return it.inclusive; });
    sortByChange(changed, [](const Diff::Function &it) {
      return it.self.isSignificant() ? it.self : Delta();
    });
    std::vector<Row> rows;
    for (const auto &it : std::span(changed).first(Limit.of(changed.size())))
      rows.push_back({it.inclusive,
                      it.presence,
                      {formatIfSignificant(it.self), formatCounts(it.calls)},
                      Shown.name(it.frame)});
    printRows(rows, changed.size(), {"self", "calls", "function"});
  }

  void printEdges() const {
    // The calls along an edge say more than the calls beneath it.
    bool byCalls = Shown.description() == metrics::Calls && !Measure.normalize;
    auto deltaOf = [&](const Diff::Edge &it) {
      return byCalls ? it.calls : it.cost;
    };
    std::vector<Diff::Edge> changed = Difference.edges(Measure);
    std::erase_if(changed, [&](const Diff::Edge &it) {
      return !deltaOf(it).isSignificant();
    });
    sortByChange(changed, deltaOf);
    std::vector<Row> rows;
    for (const auto &it : std::span(changed).first(Limit.of(changed.size())))
      rows.push_back({deltaOf(it),
                      it.presence,
                      {byCalls ? "" : formatCounts(it.calls)},
                      Shown.name(it.caller) + " -> " + Shown.name(it.callee)});
    printRows(rows, changed.size(), {"calls", "edge"});
  }

  void writeCauses(JsonWriter &json) const {
    constexpr const char *kindNames[] = {"self", "executed", "spread", "new",
                                         "removed"};
    json.objects("causes", Difference.causes(Measure).greatest,
                 [&](const Cause &cause) {
                   Shown.writeFrame(json, Shown.profile.frameId(cause.context));
                   Shown.writePath(json, cause.context);
                   json.field("cause", kindNames[static_cast<int>(cause.kind)]);
                   writeDelta(json, cause.delta);
                 });
  }

  void writeContexts(JsonWriter &json) const {
    Diff::Contexts deltas = Difference.contexts(Measure);
    json.objects("contexts", Shown.profile.contexts(), [&](ContextId context) {
      json.field("id", context.index);
      json.field("parent", Shown.profile.parent(context).index);
      Shown.writeFrame(json, Shown.profile.frameId(context));
      json.field("presence", nameOf(Difference.presence(context)));
      writeDelta(json, "self", deltas.self[context]);
      writeDelta(json, "inclusive", deltas.inclusive[context]);
    });
  }

  void writeFunctions(JsonWriter &json) const {
    std::vector<Diff::Function> functions = Difference.functions(Measure);
    sortByChange(functions, [](const Diff::Function &it) { return it.self; });
    json.objects("functions", functions, [&](const Diff::Function &function) {
      Shown.writeFrame(json, function.frame);
      json.field("presence", nameOf(function.presence));
      writeDelta(json, "self", function.self);
      writeDelta(json, "inclusive", function.inclusive);
      if (Difference.hasMetric(metrics::Calls.name))
        writeDelta(json, "calls", function.calls);
    });
  }

  void writeEdges(JsonWriter &json) const {
    std::vector<Diff::Edge> edges = Difference.edges(Measure);
    sortByChange(edges, [](const Diff::Edge &it) { return it.cost; });
    json.objects("edges", edges, [&](const Diff::Edge &edge) {
      json.field("caller", Shown.name(edge.caller));
      json.field("callee", Shown.name(edge.callee));
      json.field("presence", nameOf(edge.presence));
      writeDelta(json, "inclusive", edge.cost);
      if (Difference.hasMetric(metrics::Calls.name))
        writeDelta(json, "calls", edge.calls);
    });
  }

  const Diff &Difference;
  Diff::Measure Measure;
  Delta Total;
  View Shown;
  RowLimit Limit;
};

class DiffCommand : public Command {
  void declare(Options &options) override {
    options.choice("--by", {"cause", "context", "function", "edge"}, By,
                   "What a row is");
    options.flag("--normalize", Normalize,
                 "Scale OLD to the total of NEW, to compare shares");
    Limit.declare(options);
    Appearance.declare(options);
    Sources.declare(options);
  }

  static void printRuns(const Diff &diff) {
    if (diff.before().runs.size() == 1 && diff.after().runs.size() == 1)
      return;
    auto describe = [](const Metadata &side) {
      return (countRepeats(side) > 1 ? "the mean of " : "") +
             describeRuns(side);
    };
    std::cout << fmt::format("old: {}\nnew: {}\n\n", describe(diff.before()),
                             describe(diff.after()));
  }

  int run() override {
    Diff diff = Sources.read();
    std::string metric = Sources.selection.metricName();
    std::vector<std::string> others;
    if (metric.empty()) {
      metric = diff.defaultMetric().name;
      // A count shows a change that is too small for the samples.
      if (By == "cause")
        others = exactMetrics(diff);
      std::erase(others, metric);
    }
    Section main(diff, {metric, Normalize}, Appearance, Limit);

    if (Appearance.json) {
      JsonWriter json(std::cout);
      json.object([&] {
        main.write(json, By);
        writeWarnings(json, diff);
      });
      return Done;
    }
    printRuns(diff);
    main.print(By);
    for (const std::string &other : others) {
      std::cout << '\n';
      Section(diff, {other, Normalize}, Appearance, {(Limit.rows + 1) / 2})
          .print(By);
    }
    if (By == "cause")
      main.printMoves();
    return Done;
  }

  std::string By = "cause";
  bool Normalize = false;
  RowLimit Limit{10};
  Presentation Appearance;
  InputPair Sources;
};

const Register<DiffCommand> Entry(
    {Topic::Comparing, "diff", "What changed between two profiles, and where",
     R"(A cause is the context in which a change arises; its ancestors, and descendants
that only follow it, are left out. The other tables give inclusive values, and
the change of the self value beside them. Time counts as changed only beyond its
sampling error and the spread of repeated runs, which are averaged.

  bough diff before.bough after.bough
  bough diff --by function --metric calls before.bough after.bough)"});

} // namespace
} // namespace bough::cli
