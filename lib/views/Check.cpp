#include "bough/views/Check.h"

#include "compare/Baseline.h"
#include "compare/Benchmarks.h"
#include "compare/DiffFigures.h"
#include "compare/Evidence.h"
#include "compare/Explain.h"
#include "support/Text.h"
#include "views/Costing.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace bough::views {
namespace {

using Verdict = Judgement::Verdict;
const Diff::Measure ByCost{"cost"};

void requireComplete(const Profile &profile, const std::string &name) {
  try {
    bough::requireComplete(profile);
  } catch (const Error &error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }
}

bool exceeds(const Delta &cost, const Tolerance &allowed) {
  return cost.relativeChange() > allowed.threshold &&
         cost.change() > allowed.floor;
}

/// Decides whether a verdict fails. If it passes only because the rise is
/// within the noise, a remark on `subject` says so.
void decide(Judgement &view, Verdict &verdict, ContextId context,
            const std::string &subject) {
  const Delta &cost = verdict.cost;
  if (verdict.presence != Presence::Both || !exceeds(cost, view.tolerance))
    return;
  verdict.failed = cost.isSignificant();
  if (verdict.failed)
    view.regressions.push_back(
        {{context, ByCost.metric, cost, /*inclusive=*/true}});
  else
    view.remarks.push_back(fmt::format(
        "{} rose by {:.1f}%, but its runs vary so much that {:.1f}% "
        "may be chance; more repeats would narrow that",
        subject, 100 * cost.relativeChange(), 100 * cost.noise / cost.before));
}

/// Returns the least change that is worth a row, which is a twentieth of what
/// would fail.
Value leastOfInterest(const Delta &cost, const Tolerance &allowed) {
  return std::llround(cost.before * std::min(allowed.threshold, CostThreshold) /
                      20);
}

/// The outermost contexts of each part. A renamed function is one part, under
/// its new name.
std::map<FrameId, std::vector<ContextId>> findParts(const Judgement &view,
                                                    const std::string &each) {
  const Profile &tree = view.diff.tree();
  Column<FrameId, FrameId> partOf(tree.frames().size());
  if (!each.empty())
    for (FrameId frame : findFrames(tree, each))
      if (tree.frames()[frame].kind != FrameKind::Loop)
        partOf[frame] = frame;
  if (!each.empty() &&
      std::ranges::none_of(partOf, [](FrameId it) { return bool(it); }))
    throw Error(
        fmt::format("--each \"{}\" matches no function or region", each));
  for (const Move &move : view.diff.moves())
    if (FrameId from = tree.frameId(move.from), to = tree.frameId(move.to);
        move.renamed && (partOf[from] || partOf[to]))
      partOf[from] = partOf[to] = to;

  std::map<FrameId, std::vector<ContextId>> parts;
  ContextId covered = Root;
  for (ContextId context : tree.contexts()) {
    FrameId frame = tree.frameId(context);
    if (partOf[frame] && context >= covered) {
      covered = tree.subtreeEnd(context);
      parts[partOf[frame]].push_back(context);
    } else if (view.perIteration && tree.parent(context) == Root) {
      parts[frame].push_back(context);
    }
  }
  return parts;
}

void judgeParts(Judgement &view, const std::string &each) {
  const std::map<FrameId, std::vector<ContextId>> parts = findParts(view, each);
  if (parts.empty())
    return;
  std::vector<std::vector<ContextId>> groups;
  for (const auto &[frame, contexts] : parts)
    groups.push_back(contexts);
  const std::vector<Delta> costs =
      detail::DiffFigures::sums(view.diff, ByCost, groups);
  const Names names(view.diff.tree());
  for (auto cost = costs.begin(); const auto &[frame, contexts] : parts) {
    Verdict &verdict = view.parts.emplace_back(Verdict{frame, *cost++});
    auto isOn = [&](Presence side) {
      return std::ranges::all_of(contexts, [&](ContextId it) {
        return view.diff.presence(it) == side;
      });
    };
    for (Presence side : {Presence::New, Presence::Removed})
      if (isOn(side))
        verdict.presence = side;
    decide(view, verdict, contexts.front(), names[frame]);
  }
  std::ranges::stable_sort(view.parts, std::greater(), [](const Verdict &it) {
    return std::pair(it.failed, it.presence == Presence::Both
                                    ? it.cost.relativeChange()
                                    : 0);
  });

  // Each explanation takes a pass over the whole tree.
  constexpr std::size_t MostExplained = 20;
  for (Verdict &it :
       std::span(view.parts).first(std::min(parts.size(), MostExplained)))
    if (it.failed)
      it.explanation = explain(view.diff, ByCost, parts.at(it.part),
                               leastOfInterest(it.cost, view.tolerance));
  if (auto missing =
          std::ranges::count(view.parts, Presence::Removed, &Verdict::presence))
    view.remarks.push_back(fmt::format(
        "{} of the old profile did not run, and cannot be judged",
        counted(missing, view.perIteration ? "benchmark" : "part")));
  if (view.perIteration && !view.passed() && view.parts.front().cost.noise == 0)
    view.remarks.emplace_back("if a benchmark's iterations do not all do the "
                              "same work, record with --repeat");
}

void judgeCost(Judgement &view, const CheckOptions &options) {
  requireSameEnding(view.diff);
  view.metrics = {ByCost.metric};
  view.tolerance.threshold = options.threshold.value_or(CostThreshold);
  Verdict &whole = view.whole.emplace(Verdict{.cost = view.diff.total(ByCost)});
  if (!view.perIteration) {
    decide(view, whole, Root, "the cost");
    whole.explanation = explain(view.diff, ByCost, {&Root, 1},
                                leastOfInterest(whole.cost, view.tolerance));
  }
  judgeParts(view, options.each);
}

void judgeCounts(Judgement &view, const Selection &selection) {
  view.metrics = selection.metric.empty() ? exactMetrics(view.diff)
                                          : std::vector{selection.metric};
  if (view.metrics.empty()) {
    view.metrics = {view.diff.defaultMetric().name};
    if (view.diff.description(view.metrics[0]).accuracy !=
        MetricDescription::Accuracy::Exact)
      view.warnings.push_back(
          fmt::format("the profiles have no exact counts, so {} is "
                      "checked, which may vary from run to run",
                      view.metrics[0]));
  }
  view.regressions = bough::check(view.diff, view.metrics, view.tolerance);
}

/// What the cost mode would add, for profiles that Bough has recorded without
/// it.
std::string remarkOnMissingCost(const Profile &before, const Profile &after,
                                const CheckOptions &options) {
  bool inOld = bool(before.findMetric(ByCost.metric)),
       inNew = bool(after.findMetric(ByCost.metric));
  if (inOld != inNew)
    return fmt::format("{} has no cost, so only counts are judged; make it "
                       "again with --bough-mode=cost",
                       inOld ? options.afterName : options.beforeName);
  if (std::ranges::none_of(after.metadata().modules, &Module::instrumented))
    return "";
  return "counts miss work that adds no call or iteration; --bough-mode=cost "
         "sees more";
}

void writeVerdict(Json &json, const Verdict &verdict) {
  writeDelta(json, "total", verdict.cost);
  writeExplanation(json, verdict.explanation, verdict.cost.change());
}

} // namespace

Judgement check(const Profile &before, const Profile &after,
                const Selection &selection, const CheckOptions &options) {
  const Sides sides(before, after, selection, /*judged=*/true);
  requireComplete(sides.before, options.beforeName);
  requireComplete(sides.after, options.afterName);
  const bool byCost = comparesCost(selection, {&before, &after});
  if (!byCost && !options.each.empty())
    throw Error(
        "--each judges costs; build both programs with --bough-mode=cost");

  if (sides.flattened && !options.each.empty())
    throw Error("some contexts have collapsed, so the cost of a part is not "
                "known; raise BOUGH_MEMORY_LIMIT");

  Judgement view{
      .diff = {sides.before, sides.after},
      .tolerance = {options.threshold.value_or(Tolerance().threshold),
                    options.floor.value_or(Tolerance().floor)},
      .perIteration = sides.perIteration,
      .remarks = sides.remarks};
  if (byCost) {
    judgeCost(view, options);
    return view;
  }
  judgeCounts(view, selection);
  if (std::string remark = remarkOnMissingCost(before, after, options);
      selection.metric.empty() && !remark.empty())
    view.remarks.insert(view.remarks.begin(), remark);
  return view;
}

Profile baseline(const Profile &profile, const Selection &selection) {
  // What lies under a benchmark is not known where contexts have collapsed.
  const bool isScaled =
      comparesCost(selection, {&profile}) && !hasCollapsed(profile);
  const Profile part = selection.apply(
      isScaled ? perBenchmark(profile).value_or(profile) : profile,
      SystemFrames::CollapseKeepingCounts);
  bough::requireComplete(part);
  return makeBaseline(part, selection.metric);
}

void writeJson(std::ostream &out, const Judgement &view, Spelling spelling) {
  Json json(out, view.diff.tree(), spelling);
  auto writeIncrease = [&](const Increase &increase) {
    if (increase.context != Root)
      json.frame(increase.context);
    json.path(increase.context);
    json.field("metric", increase.metric);
    json.field("inclusive", increase.inclusive);
    writeDelta(json, increase.delta);
  };
  json.object([&] {
    json.field("passed", view.passed());
    json.list("metrics", view.metrics);
    json.field("threshold", view.tolerance.threshold);
    json.field("floor", view.tolerance.floor);
    if (view.whole) {
      writeVerdict(json, *view.whole);
      json.field("per_iteration", view.perIteration);
      json.objects("parts", view.parts, [&](const Verdict &verdict) {
        json.frame(verdict.part);
        json.field("presence", nameOf(verdict.presence));
        json.field("passed", !verdict.failed);
        writeVerdict(json, verdict);
      });
    }
    json.objects("regressions", view.regressions, [&](const Regression &it) {
      writeIncrease(it.cause);
      if (it.effect.context)
        json.key("effect").object([&] { writeIncrease(it.effect); });
    });
    json.list("remarks", view.remarks);
    writeWarnings(json, view.diff.before(), view.diff.after(), view.warnings);
  });
}

} // namespace bough::views
