#include "bough/Check.h"

#include "compare/Evidence.h"
#include "compare/Netting.h"
#include "model/Decimals.h"
#include "model/Descriptions.h"

#include <algorithm>
#include <cmath>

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
      : Difference(diff), Tree(diff.tree()), Allowed(tolerance), Netted(diff),
        Calls(Netted.selfValues(metrics::Calls)),
        Iterations(Netted.selfValues(metrics::Iterations)),
        Entered(Tree.size()), Executed(Tree.size()), Covered(Tree.size()) {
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
    Column<ContextId, Delta> self = selfCosts(metric);
    const Value floor = floorOf(metric);
    for (ContextId context : Tree.contexts())
      if (fails(self[context], floor))
        report({context, metric, self[context]});
  }

  /// Finds growth that is divided among contexts which each stay below the
  /// floor.
  void checkSubtrees(const std::string &metric) {
    Column<ContextId, Delta> sum =
        Difference.contexts({metric}, true).inclusive;
    const Value floor = floorOf(metric);
    // Keep the noise of the plain sums, but take their earlier values from the
    // netting, which counts the work that moved at its new place.
    Column<ContextId, Delta> netted = selfCosts(metric);
    for (ContextId context : Tree.contextsBottomUp())
      netted[Tree.parent(context)].before += netted[context].before;
    for (std::size_t index = Tree.size(); index-- > 0;) {
      ContextId context(index);
      sum[context].before = netted[context].before;
      if (!Covered[context] && fails(sum[context], floor))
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
  /// Returns the netted self values, without the entries to loops and regions,
  /// which do not count as calls.
  Column<ContextId, Delta> selfCosts(const std::string &metric) const {
    bool isEntries = Difference.description(metric).subject ==
                     MetricDescription::Subject::Entries;
    Column<ContextId, Delta> self = Netted.selfValues({metric});
    for (ContextId context : Tree.contexts())
      if (isEntries && Tree.frame(context).isScope())
        self[context] = {};
    return self;
  }

  bool grew(const Delta &delta) const {
    return delta.isSignificant() && delta.relativeChange() > Allowed.threshold;
  }
  bool fails(const Delta &delta, Value floor) const {
    return grew(delta) && delta.change() > floor;
  }

  /// The user gives the floor as values are shown, so it has to be scaled for a
  /// metric that is kept in billionths.
  Value floorOf(const std::string &metric) const {
    if (Difference.description(metric).notation !=
        MetricDescription::Notation::Decimal)
      return Allowed.floor;
    return std::clamp(Allowed.floor, INT64_MIN / Billion, INT64_MAX / Billion) *
           Billion;
  }

  bool follows(const Delta &delta, const Traced &driver) const {
    const Delta *drives = driver.count.delta;
    return drives && grew(*drives) &&
           1 + delta.relativeChange() <=
               InStep * (1 + drives->relativeChange());
  }

  Traced trace(const Count &count, const Traced &driver) const {
    // A frame that has no count, such as a library, passes its own driver on to
    // its children.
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
    // If two effects grew by the same amount, report the outer one.
    if (std::pair(failure.delta.change(), regression.effect.context) >
        std::pair(regression.effect.delta.change(), context))
      regression.effect = failure;
  }

  const Diff &Difference;
  const Profile &Tree;
  Tolerance Allowed;
  Netting Netted;
  Column<ContextId, Delta> Calls, Iterations;
  Column<ContextId, Traced> Entered, Executed;
  /// Whether a failure has been found at or below a context.
  Column<ContextId, char> Covered;
  std::map<ContextId, Regression> Found;
};

} // namespace

std::vector<std::string> exactMetrics(const Diff &diff) {
  std::vector<std::string> names;
  for (const Metric &metric : diff.tree().metrics())
    if (diff.hasMetric(metric.name) && diff.description(metric.name).checked)
      names.push_back(metric.name);
  std::ranges::stable_sort(names, {}, builtInOrder);
  return names;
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

} // namespace bough
