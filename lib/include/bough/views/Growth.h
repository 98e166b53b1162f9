#ifndef BOUGH_VIEWS_GROWTH_H
#define BOUGH_VIEWS_GROWTH_H

#include "bough/Growth.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct GrowthOptions {
  /// The parameter of the runs that is their size. It may be left out if they
  /// have only one.
  std::string parameter;
  /// The size of each profile, for those that have no such parameter.
  std::vector<double> sizes;
  /// What errors and warnings call each profile. By default they are numbered.
  std::vector<std::string> names;
};

struct Scaling {
  std::string parameter;
  /// Its curves are the rows.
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
