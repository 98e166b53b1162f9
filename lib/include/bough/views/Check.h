#ifndef BOUGH_VIEWS_CHECK_H
#define BOUGH_VIEWS_CHECK_H

#include "bough/Check.h"
#include "bough/Explanation.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct CheckOptions {
  /// By default 1% for `cost`, and otherwise as in a Tolerance.
  std::optional<double> threshold;
  std::optional<Value> floor;
  /// A pattern of findFrames(). The cost of each outermost function or region
  /// that matches is judged too.
  std::string each;
  /// What errors call the two profiles.
  std::string beforeName = "the old profile", afterName = "the new profile";
};

struct Judgement {
  /// The net change in cost of the whole program or of one part.
  struct Verdict {
    FrameId part; ///< None for the whole.
    Delta cost;
    /// A part that one side lacks is not judged.
    Presence presence = Presence::Both;
    bool failed = false;
    /// Of the parts, only the first twenty that failed have one.
    Explanation explanation;
  };

  /// Its tree is what all ids refer to.
  Diff diff;
  /// What was judged, and how strictly.
  std::vector<std::string> metrics;
  Tolerance tolerance;
  /// For counts, each place where one grew, the greatest first. For `cost`, one
  /// for each verdict that failed.
  std::vector<Regression> regressions;

  /// Only if `cost` was judged. The parts that rose the most come first.
  std::optional<Verdict> whole;
  std::vector<Verdict> parts;
  /// Whether the parts are the benchmarks of Google Benchmark, with their costs
  /// for a fixed number of iterations. The whole is then only their sum, and is
  /// not judged.
  bool perIteration = false;

  /// What a reader of the verdict has to know.
  std::vector<std::string> remarks;
  /// Beside those of the two profiles.
  std::vector<std::string> warnings;

  bool passed() const { return regressions.empty(); }
};

/// Does the program do more work than it did? If both profiles have `cost`, it
/// judges the net change of that. Otherwise it judges the exactMetrics() of
/// each context, as bough::check() does, or the metric that is named.
///
/// Throws if either profile fails requireComplete(). System frames are treated
/// as by compare().
Judgement check(const Profile &before, const Profile &after,
                const Selection &selection = {},
                const CheckOptions &options = {});

/// What check() needs of the selected part of a profile; see makeBaseline().
/// For a Google Benchmark binary with `cost`, that is its timed loops. Throws
/// if the profile fails requireComplete().
Profile baseline(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Judgement &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
