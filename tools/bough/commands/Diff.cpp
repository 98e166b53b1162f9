#include "bough/views/Diff.h"
#include "VerdictText.h"
#include "bough/Check.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>

namespace bough::cli {
namespace {

using By = views::DiffOptions::By;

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
  Section(views::Difference found, const Presentation &style, RowLimit limit)
      : Found(std::move(found)), Shown(Found.diff.tree(), Found.metric, style),
        Limit(limit) {}

  void print() const {
    printTotal();
    const VerdictText text(Shown, /*markdown=*/false, Limit);
    if (Found.explanation)
      text.places(*Found.explanation, Found.total);
    else if (Found.options.by == By::Cause)
      printCauses();
    else if (Found.options.by == By::Context)
      printContexts();
    else if (Found.options.by == By::Function)
      printFunctions();
    else if (Found.options.by == By::Edge)
      printEdges();
    else
      printEdits();
    text.remarks(Found.remarks);
  }

  void printMoves() const {
    std::vector moves(Found.diff.moves().begin(), Found.diff.moves().end());
    if (moves.empty())
      return;
    Column<ContextId, Value> weight = Shown.profile.inclusive(Shown.metric);
    std::ranges::stable_sort(moves, std::greater(),
                             [&](const Move &move) { return weight[move.to]; });
    RowLimit limit{Limit.rows == 0 ? 0U : 4U};
    std::cout << '\n';
    for (const Move &move : limit.first(moves))
      std::cout << (move.renamed ? "renamed  " : "moved    ")
                << printable(Shown.path(move.from)) << "\n     to  "
                << printable(Shown.path(move.to)) << '\n';
    limit.printRest(std::cout, moves.size(), "move");
  }

private:
  void printTotal() const {
    std::string text = fmt::format("{}: {} -> {}", printable(Found.metric),
                                   Shown.format(Found.total.before),
                                   Shown.format(Found.total.after));
    std::cout << styled(text, Style::Bold, std::cout);
    if (Found.total.change() != 0)
      std::cout << fmt::format(
          " ({}{})", formatRelativeChange(Found.total),
          Found.total.isSignificant() ? "" : ", within the noise");
    std::cout << '\n';
  }

  /// `count` rows differ, of which `rows` are to be shown.
  void printRows(const std::vector<Row> &rows, std::size_t count,
                 std::vector<std::string> headings) const {
    std::string noun = headings.back();
    headings.insert(headings.begin(), {"before", "after", "change", ""});
    Table table(std::move(headings), Overflow::Wrap);
    for (const auto &[delta, presence, extra, name] : rows) {
      std::vector<std::string> cells{
          Shown.format(delta.before), Shown.format(delta.after),
          formatChangeOf(delta), formatRelativeChange(delta, presence)};
      cells.insert(cells.end(), extra.begin(), extra.end());
      cells.push_back(name);
      table.add(std::move(cells), styleOf(delta));
    }
    table.print(std::cout);
    if (count == 0)
      std::cout << (Found.total.noise > 0 ? "No difference beyond the noise.\n"
                                          : "No difference.\n");
    Limit.printRest(std::cout, count, noun);
  }

  void printCauses() const {
    std::vector<Row> rows;
    for (const views::Difference::CauseRow &cause : Found.causes) {
      const auto &[context, kind, delta] = static_cast<const Cause &>(cause);
      bool isLoop = Shown.profile.frame(context).kind == FrameKind::Loop;
      std::string note;
      if (kind == Cause::Kind::Executed) {
        if (cause.times.before != delta.before)
          note = fmt::format("  ({} {})", isLoop ? "iterations" : "calls",
                             formatCounts(cause.times));
      } else if (kind == Cause::Kind::Spread) {
        note = "  (inclusive, spread over its callees)";
      }
      rows.push_back({delta,
                      Found.diff.presence(context),
                      {},
                      Shown.path(context, 70) + note});
    }
    printRows(rows, Found.causeCount, {"cause"});
  }

  std::string formatIfSignificant(const Delta &delta) const {
    return delta.isSignificant() ? formatChangeOf(delta) : "";
  }

  void printContexts() const {
    using Context = views::Difference::ContextRow;
    std::vector<const Context *> changed;
    for (const Context &it : Found.contexts)
      if (it.inclusive.isSignificant() || it.self.isSignificant())
        changed.push_back(&it);
    sortByChange(changed, [](const Context *it) { return it->inclusive; });
    std::vector<Row> rows;
    for (const Context *it : Limit.first(changed))
      rows.push_back({it->inclusive,
                      Found.diff.presence(it->context),
                      {formatIfSignificant(it->self)},
                      Shown.path(it->context, 70)});
    printRows(rows, changed.size(), {"self", "context"});
  }

  void printFunctions() const {
    std::vector<Diff::Function> changed = Found.functions;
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
    for (const auto &it : Limit.first(changed))
      rows.push_back({it.inclusive,
                      it.presence,
                      {formatIfSignificant(it.self), formatCounts(it.calls)},
                      Shown.name(it.frame)});
    printRows(rows, changed.size(), {"self", "calls", "function"});
  }

  void printEdges() const {
    // When comparing calls, show those along the edge itself rather than all
    // that are made beneath it.
    bool byCalls =
        Found.metric == metrics::Calls.name && !Found.options.normalize;
    auto deltaOf = [&](const Diff::Edge &it) {
      return byCalls ? it.calls : it.cost;
    };
    std::vector<Diff::Edge> changed = Found.edges;
    std::erase_if(changed, [&](const Diff::Edge &it) {
      return !deltaOf(it).isSignificant();
    });
    sortByChange(changed, deltaOf);
    std::vector<Row> rows;
    for (const auto &it : Limit.first(changed))
      rows.push_back({deltaOf(it),
                      it.presence,
                      {byCalls ? "" : formatCounts(it.calls)},
                      Shown.name(it.caller) + " -> " + Shown.name(it.callee)});
    printRows(rows, changed.size(), {"calls", "edge"});
  }

  void printEdits() const {
    std::cout << "edit distance: " << grouped(Found.edits.size()) << '\n';
    for (auto [from, to] : Limit.first(Found.edits)) {
      std::cout << (!from ? "insert  "
                    : !to ? "delete  "
                          : "rename  ")
                << printable(Shown.path(from ? from : to)) << '\n';
      if (from && to)
        std::cout << "    to  " << printable(Shown.path(to)) << '\n';
    }
    Limit.printRest(std::cout, Found.edits.size(), "edit");
  }

  std::string formatChangeOf(const Delta &delta) const {
    return formatChange(delta, Shown.profile.description(Shown.metric));
  }

  views::Difference Found;
  Presenter Shown;
  RowLimit Limit;
};

class DiffCommand : public Command {
  void declare(Options &options) override {
    options.choice("--by", {"cause", "context", "function", "edge", "edit"},
                   Rows, "What a row is");
    options.flag("--normalize", Normalize,
                 "Scale OLD to the total of NEW, to compare shares");
    Limit.declare(options);
    Appearance.declare(options);
    Sources.declare(options);
  }

  static void printRuns(const views::Difference &found) {
    const Metadata &before = found.diff.before(), &after = found.diff.after();
    if (before.runs.size() == 1 && after.runs.size() == 1)
      return;
    auto describe = [](const Metadata &side, std::size_t repeats) {
      return (repeats > 1 ? "the mean of " : "") + describeRuns(side);
    };
    std::cout << fmt::format("old: {}\nnew: {}\n\n",
                             describe(before, found.beforeRepeats),
                             describe(after, found.afterRepeats));
  }

  int run() override {
    const views::Selection selection = Sources.selection();
    auto optionsFor = [&](RowLimit limit) {
      return views::DiffOptions{Rows.value(), Normalize,
                                Appearance.json ? 0 : limit.rows};
    };
    views::Difference found = std::apply(
        [&](const Profile &before, const Profile &after) {
          return views::diff(before, after, selection, optionsFor(Limit));
        },
        Sources.load());
    const Diff diff = found.diff;
    Sources.printWarnings(diff);
    if (Appearance.json) {
      writeJson(std::cout, found, Appearance.spelling());
      return Done;
    }

    printRuns(found);
    // Without `cost`, also show the exact counts. They reveal changes that are
    // too small for the samples to show.
    const bool addsCounts = selection.metric.empty() && !found.explanation;
    const Section main(std::move(found), Appearance, Limit);
    main.print();
    if (Rows.value() != By::Cause)
      return Done;
    const RowLimit half{(Limit.rows + 1) / 2};
    for (const std::string &other : exactMetrics(diff))
      if (addsCounts && other != diff.defaultMetric().name) {
        std::cout << '\n';
        Section(views::diff(diff, other, optionsFor(half)), Appearance, half)
            .print();
      }
    main.printMoves();
    return Done;
  }

  Choice<By> Rows;
  bool Normalize = false;
  RowLimit Limit{10};
  Presentation Appearance;
  InputPair Sources;
};

const Register<DiffCommand> Entry(
    {Topic::Comparing, "diff", "What changed between two profiles, and where",
     R"(For programs built with --bough-mode=cost, it names the places that became dearer
or cheaper, as `check` does. Otherwise it lists causes.

A cause is the context in which a change arises; its ancestors, and descendants
that only follow it, are left out. The other tables give inclusive values, and
the change of the self value beside them. Time counts as changed only beyond its
sampling error and the spread of repeated runs, which are averaged.

--by edit ignores values. It lists the fewest insertions, deletions and renamings
that turn one tree into the other, for trees of up to 10,000 contexts.

  bough diff before.bough after.bough
  bough diff --by function --metric calls before.bough after.bough)"});

} // namespace
} // namespace bough::cli
