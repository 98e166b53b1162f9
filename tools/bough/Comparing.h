// What the commands that compare two profiles have in common.

#ifndef BOUGH_TOOLS_COMPARING_H
#define BOUGH_TOOLS_COMPARING_H

#include "View.h"
#include "bough/Diff.h"

namespace bough::cli {

/// The arguments OLD and NEW.
class InputPair {
public:
  /// Call this last, as it adds a group of options.
  void declare(Options &options);

  /// Loads and filters both, and prints their warnings. `inspect` may refuse a
  /// profile by throwing.
  Diff read(const std::function<void(const Profile &)> &inspect = {}) const;

  /// The counts inside collapsed frames are kept, lest a change there be lost.
  Selection selection{SystemFrames::CollapseKeepingCounts};

private:
  std::string Old, New;
};

/// "+1,200", "-3.50 ms"
std::string formatChange(const Delta &delta, const Metric &metric);
/// "+20%", or "new" or "removed".
std::string formatRelativeChange(const Delta &delta,
                                 Presence presence = Presence::Both);
/// "100 -> 120", or "100" if it did not change.
std::string formatCounts(const Delta &delta);
/// Red for growth and green for a fall.
Style styleOf(const Delta &delta);

void writeDelta(JsonWriter &json, const Delta &delta);
void writeDelta(JsonWriter &json, std::string_view key, const Delta &delta);
/// Writes the warnings of both profiles.
void writeWarnings(JsonWriter &json, const Diff &diff);

} // namespace bough::cli

#endif
