#ifndef BOUGH_VIEWS_CHECK_H
#define BOUGH_VIEWS_CHECK_H

#include "bough/Check.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct CheckOptions {
  /// What is not given is as in a default Tolerance.
  std::optional<double> threshold;
  std::optional<Value> floor;
  /// What errors call the two profiles.
  std::string beforeName = "the old profile", afterName = "the new profile";
};

struct Judgement {
  /// Its tree is what all ids refer to.
  Diff diff;
  /// What was judged, and how strictly.
  std::vector<std::string> metrics;
  Tolerance tolerance;
  /// The greatest first.
  std::vector<Regression> regressions;
  /// Beside those of the two profiles.
  std::vector<std::string> warnings;

  bool passed() const { return regressions.empty(); }
};

/// Does the program do more work than it did? Unless a metric is named, it
/// judges the exactMetrics(). Throws if either profile fails requireComplete().
/// System frames are treated as by compare().
Judgement check(const Profile &before, const Profile &after,
                const Selection &selection = {},
                const CheckOptions &options = {});

void writeJson(std::ostream &out, const Judgement &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
