// What the views that compare costs have in common.

#ifndef BOUGH_VIEWS_COSTING_H
#define BOUGH_VIEWS_COSTING_H

#include "bough/Explanation.h"
#include "views/Json.h"

namespace bough::views {

/// The least relative rise in cost that counts, unless the user says.
inline constexpr double CostThreshold = 0.01;

/// Whether `cost` is what to compare: all of `profiles` have it, and no other
/// metric is named.
bool comparesCost(const Selection &selection,
                  std::initializer_list<const Profile *> profiles);

/// The selected parts of two profiles, in the form in which their work can be
/// compared.
struct Sides {
  /// If `judged` is true and the parts say too little for a verdict, this
  /// throws. Otherwise it makes do with them.
  Sides(const Profile &before, const Profile &after, const Selection &selection,
        bool judged);

  Profile before, after;
  /// Whether they are of Google Benchmark, and hold only its timed loops.
  bool perIteration = false;
  /// Whether contexts had collapsed, so that functions have lost their callers.
  bool flattened = false;
  /// What a reader of their figures has to know.
  std::vector<std::string> remarks;

private:
  void takeBenchmarks(bool judged);
  bool needsStacks(const Selection &selection) const;
  void allowForMerging(const Selection &selection, bool judgesContexts);
  void flatten(const Selection &selection, bool judged);
  void remarkOnCost();
};

/// Says what the figures of perBenchmark() are.
std::string remarkOnIterations();

/// Writes `dearer`, `cheaper` and `rest`, with the shares of `change`.
void writeExplanation(Json &json, const Explanation &explanation, Value change);

} // namespace bough::views

#endif
