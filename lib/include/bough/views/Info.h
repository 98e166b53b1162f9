#ifndef BOUGH_VIEWS_INFO_H
#define BOUGH_VIEWS_INFO_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Info {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  /// The selected part of the input. Its runs, threads and modules are among
  /// the rows of this view.
  Profile profile;
  Column<MetricId, Value> totals;
  /// Contexts are counted with the threads summed.
  std::size_t contexts = 0, functions = 0, loops = 0;
  /// The parts of the total of `cpu`, if the profile tells them apart.
  std::optional<Value> userNanos, systemNanos;
};

/// What was run, what was measured, and what is missing? System frames are
/// shown by default.
Info info(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Info &view);

} // namespace bough::views
#pragma GCC visibility pop

#endif
