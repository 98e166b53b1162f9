// The steps of merge(), for those who take them on several machines. However
// the inputs are grouped into partial sums, conclude() gives the same profile.

#ifndef BOUGH_TRANSFORM_SUMMING_H
#define BOUGH_TRANSFORM_SUMMING_H

#include "bough/Merge.h"
#include "transform/Spread.h"

#include <optional>

namespace bough {

/// What has to be known of the inputs as a whole.
struct Survey {
  /// The sets of metrics that the inputs have.
  std::set<std::vector<Metric>> metricSets;
  /// The files in which `main` was seen.
  std::set<std::string> mainFiles;
};

struct PartialSum {
  Profile profile;
  Survey survey;
};

/// A running sum. A single profile passes through it without being copied.
class Sum {
public:
  /// Spreads are kept only if threads are summed.
  Sum(bool keepThreads, Ranks ranks);

  void add(Profile input);
  void add(PartialSum part);
  /// None if nothing was added.
  std::optional<PartialSum> finish() &&;

private:
  void hold(Profile profile);
  void flush();

  bool KeepThreads, RenewsSpreads, HasContexts = true;
  Survey Seen;
  SpreadSum Spreads;
  std::optional<Profile> Last;
  std::optional<Builder> Partial;
};

/// The last step, once all inputs are in `sum`.
Profile conclude(PartialSum sum);

/// Throws if merge() would refuse these two for their kind or their metrics.
void requireSummable(const Profile &a, const Profile &b);

/// merge(), with a choice of what counts as a rank.
Profile merge(std::size_t count,
              const std::function<Profile(std::size_t)> &produce,
              const MergeOptions &options, Ranks ranks);

} // namespace bough

#endif
