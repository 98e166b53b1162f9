#ifndef BOUGH_VIEWS_CHECK_H
#define BOUGH_VIEWS_CHECK_H

#include "bough/Check.h"
#include "bough/Explanation.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct CheckOptions {
  /// These override the fields of a Tolerance. The threshold is a fraction, and
  /// for `cost` its default is 0.01.
  std::optional<double> threshold;
  std::optional<Value> floor;
  /// A pattern of findFrames(). The cost of each outermost function or region
  /// that matches is judged too.
  std::string each;
  /// How error messages refer to the two profiles.
  std::string beforeName = "the old profile", afterName = "the new profile";
};

struct Judgement {
  /// The net change in cost of the whole program or of one part.
  struct Verdict {
    /// The function or region that was judged, or none for the whole program.
    FrameId part;
    Delta cost;
    /// A part that one side lacks is not judged.
    Presence presence = Presence::Both;
    bool failed = false;
    /// Where the change arises. Among the parts, only the first twenty that
    /// failed are explained.
    Explanation explanation;
  };

  /// The comparison. All ids in this view refer to its tree.
  Diff diff;
  /// What was judged, and how strictly.
  std::vector<std::string> metrics;
  Tolerance tolerance;
  /// If counts were judged, this has each place where one grew, the greatest
  /// first. If `cost` was, it has an entry for each verdict that failed.
  std::vector<Regression> regressions;

  /// The verdicts, which are there only if `cost` was judged. The parts that
  /// rose the most come first.
  std::optional<Verdict> whole;
  std::vector<Verdict> parts;
  /// Whether the parts are the benchmarks of Google Benchmark, with their costs
  /// for a fixed number of iterations. The whole is then only their sum, and is
  /// not judged.
  bool perIteration = false;

  /// What a reader of the verdict has to know.
  std::vector<std::string> remarks;
  /// The warnings of the check itself. Those of the two profiles are in their
  /// metadata.
  std::vector<std::string> warnings;

  bool passed() const { return regressions.empty(); }
};

/// Does the program do more work than it did? If the selection names a metric,
/// that is judged. Otherwise `cost` is, if both profiles have it, or else the
/// exactMetrics(). Cost is judged by its net change, and counts context by
/// context, as in bough::check().
///
/// Throws if either profile fails requireComplete(). System frames are treated
/// as by compare().
Judgement check(const Profile &before, const Profile &after,
                const Selection &selection = {},
                const CheckOptions &options = {});

/// Reduces the selected part of a profile to what check() needs; see
/// makeBaseline(). For a Google Benchmark binary with `cost`, only its timed
/// loops are kept. Throws if the profile fails requireComplete().
Profile baseline(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Judgement &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
