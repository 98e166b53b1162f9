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

/// The selected parts of two profiles. Where costs are compared and both are of
/// Google Benchmark, they are those of each benchmark's iterations.
struct Sides {
  Sides(const Profile &before, const Profile &after,
        const Selection &selection);

  Profile before, after;
  bool perIteration = false;
};

/// What a reader of the costs in `diff` has to know.
std::vector<std::string> remarksOnCost(const Diff &diff, bool perIteration);

/// Writes `dearer`, `cheaper` and `rest`, with the shares of `change`.
void writeExplanation(Json &json, const Explanation &explanation, Value change);

} // namespace bough::views

#endif
