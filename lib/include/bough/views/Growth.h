#ifndef BOUGH_VIEWS_GROWTH_H
#define BOUGH_VIEWS_GROWTH_H

#include "bough/Growth.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct GrowthOptions {
  /// The name of the runs' parameter that gives the size of the input. It may
  /// be left empty if they have only one parameter.
  std::string parameter;
  /// The size of each profile, for those that have no such parameter.
  std::vector<double> sizes;
  /// How errors and warnings refer to each profile. By default they are
  /// numbered.
  std::vector<std::string> names;
};

struct Scaling {
  std::string parameter;
  /// The curves in here are the rows of the view.
  Growth growth;
  std::vector<std::string> warnings;
};

/// Which contexts grow faster than the input? See fitGrowth(). By default
/// system frames are collapsed and keep their counts.
Scaling growth(std::span<const Profile> profiles,
               const Selection &selection = {},
               const GrowthOptions &options = {});

void writeJson(std::ostream &out, const Scaling &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
