#include "bough/Check.h"

#include "model/Descriptions.h"
#include "support/Text.h"
#include "transform/Copier.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace bough {
namespace {

/// How much faster than its driver a count may grow and still follow from it.
constexpr double InStep = 1.25;

/// A count of one context.
struct Count {
  ContextId context;
  std::string_view metric;
  const Delta *delta = nullptr;
};

/// A count, and the count where its growth begins.
struct Traced {
  Count count, origin;
};

/// Every count has a driver: a loop's iterations have how often it is reached,
/// and anything inside a function or loop has how often that is executed. A
/// count that grew in step with its driver is not where the growth began.
class Checker {
public:
  Checker(const Diff &diff, const Tolerance &tolerance)
      : Difference(diff), Tree(diff.tree()), Allowed(tolerance),
        Calls(diff.counts(metrics::Calls)),
        Iterations(diff.counts(metrics::Iterations)), Entered(Tree.size()),
        Executed(Tree.size()), Covered(Tree.size()) {
    for (ContextId context : Tree.contexts()) {
      Entered[context] = trace({context, metrics::Calls.name, &Calls[context]},
                               Executed[Tree.parent(context)]);
      Executed[context] =
          Tree.frame(context).kind == FrameKind::Loop
              ? trace({context, metrics::Iterations.name, &Iterations[context]},
                      Entered[context])
              : Entered[context];
    }
  }

  void checkContexts(const std::string &metric) {
    Column<ContextId, Delta> self = Difference.contexts({metric}, true).self;
    for (ContextId context : Tree.contexts())
      if (fails(self[context]))
        report({context, metric, self[context]});
  }

  /// Finds growth that is divided among contexts which each stay below the
  /// floor.
  void checkSubtrees(const std::string &metric) {
    Column<ContextId, Delta> sum =
        Difference.contexts({metric}, true).inclusive;
    for (std::size_t index = Tree.size(); index-- > 0;) {
      ContextId context(index);
      if (!Covered[context] && fails(sum[context]))
        report({context, metric, sum[context], /*inclusive=*/true});
      if (context != Root)
        Covered[Tree.parent(context)] |= Covered[context];
    }
  }

  std::vector<Regression> take() && {
    std::vector<Regression> all;
    all.reserve(Found.size());
    for (auto &[context, regression] : Found)
      all.push_back(std::move(regression));
    std::ranges::stable_sort(all, std::greater(), [](const Regression &it) {
      return std::max(it.cause.delta.change(), it.effect.delta.change());
    });
    return all;
  }

private:
  bool grew(const Delta &delta) const {
    return delta.isSignificant() && delta.relativeChange() > Allowed.threshold;
  }
  bool fails(const Delta &delta) const {
    return grew(delta) && delta.change() > Allowed.floor;
  }

  bool follows(const Delta &delta, const Traced &driver) const {
    const Delta *drives = driver.count.delta;
    return drives && grew(*drives) &&
           1 + delta.relativeChange() <=
               InStep * (1 + drives->relativeChange());
  }

  Traced trace(const Count &count, const Traced &driver) const {
    // A frame that is not counted, such as a library, hands its driver on.
    if (count.delta->before == 0 && count.delta->after == 0)
      return driver;
    return {count, follows(*count.delta, driver) ? driver.origin : count};
  }

  void report(const Increase &failure) {
    ContextId context = failure.context;
    Covered[context] = true;
    const Traced &driver = Executed[context];
    if (!follows(failure.delta, driver) || driver.origin.context == context) {
      Increase &cause = Found[context].cause;
      if (!cause.context || failure.delta.change() > cause.delta.change())
        cause = failure;
      return;
    }
    const Count &origin = driver.origin;
    Regression &regression = Found[origin.context];
    if (!regression.cause.context)
      regression.cause = {origin.context, std::string(origin.metric),
                          *origin.delta};
    // Of two that grew alike, the outer one says more.
    if (std::pair(failure.delta.change(), regression.effect.context) >
        std::pair(regression.effect.delta.change(), context))
      regression.effect = failure;
  }

  const Diff &Difference;
  const Profile &Tree;
  Tolerance Allowed;
  Column<ContextId, Delta> Calls, Iterations;
  Column<ContextId, Traced> Entered, Executed;
  /// Whether a failure has been found at or below a context.
  Column<ContextId, char> Covered;
  std::map<ContextId, Regression> Found;
};

std::set<std::int32_t> exitStatuses(const Metadata &metadata) {
  std::set<std::int32_t> statuses;
  for (const Run &run : metadata.runs)
    if (run.ending == Ending::Exited)
      statuses.insert(run.status);
  return statuses;
}

void requireSameEnding(const Diff &diff) {
  std::set<std::int32_t> expected = exitStatuses(diff.before());
  for (std::int32_t status : exitStatuses(diff.after()))
    if (status != 0 && !expected.empty() && !expected.contains(status))
      throw Error(
          fmt::format("the new run ended with exit status {} and the "
                      "old one did not, so their work is not comparable",
                      status));
}

} // namespace

std::vector<std::string> exactMetrics(const Diff &diff) {
  std::vector<std::string> names;
  for (const Metric &metric : diff.tree().metrics())
    if (diff.hasMetric(metric.name) && diff.description(metric.name).checked)
      names.push_back(metric.name);
  std::ranges::stable_sort(names, {}, builtInOrder);
  return names;
}

void requireComplete(const Profile &profile) {
  for (const Run &run : profile.metadata().runs)
    if (run.ending != Ending::Unknown && run.ending != Ending::Exited)
      throw Error(
          run.ending == Ending::Running
              ? "the program is still running, so its counts are not final"
              : "the run was cut short, so its counts are not final");
  // Even a program in which nothing is instrumented takes time.
  MetricId witness = profile.findMetric(metrics::Calls.name);
  if (!witness)
    witness = profile.defaultMetric();
  if (!witness || profile.total(witness) == 0)
    throw Error("the profile is empty, so there is nothing to check");
}

std::vector<Regression> check(const Diff &diff,
                              std::span<const std::string> metrics,
                              const Tolerance &tolerance) {
  requireSameEnding(diff);
  Checker checker(diff, tolerance);
  for (const std::string &metric : metrics)
    checker.checkContexts(metric);
  for (const std::string &metric : metrics)
    checker.checkSubtrees(metric);
  return std::move(checker).take();
}

Profile makeBaseline(const Profile &profile) {
  Builder builder;
  Copier copier(profile, builder, /*keepThreads=*/false);
  std::size_t kept = 0;
  for (MetricId metric : profile.metrics().ids())
    if (profile.description(metric).checked)
      ++kept;
    else
      copier.mapMetric(metric, {});
  if (kept == 0)
    throw Error("the profile has no calls, iterations or other exact counts");
  copier.keepAll();
  copier.copyValues({.locations = false, .attachments = false});

  Metadata &metadata = builder.metadata();
  for (Run &run : metadata.runs)
    run = {.command = run.command,
           .ending = run.ending,
           .status = run.status,
           .parameters = run.parameters};
  metadata.modules.clear();
  for (const Module &module : profile.metadata().modules)
    if (module.instrumented)
      metadata.modules.insert({std::string(baseName(module.path)), "", true});
  return dropEmptyContexts(std::move(builder).finish());
}

} // namespace bough
