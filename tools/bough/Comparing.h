// What the commands that compare two profiles have in common.

#ifndef BOUGH_TOOLS_COMPARING_H
#define BOUGH_TOOLS_COMPARING_H

#include "Presenter.h"
#include "Reading.h"
#include "bough/Diff.h"

namespace bough::cli {

/// The arguments OLD and NEW.
class InputPair {
public:
  /// Call this last, as it adds a group of options.
  void declare(Options &options);

  /// Loads both at once.
  std::pair<Profile, Profile> load() const;
  views::Selection selection() const { return Chosen.get(); }
  /// Prints the warnings of both.
  void printWarnings(const Diff &diff) const;

  std::string oldPath, newPath;

private:
  SelectionOptions Chosen;
  /// For both sides, or for OLD and then NEW.
  std::vector<std::string> TraceMetadata;
};

/// "+1,200", "-3.50 ms"
std::string formatChange(const Delta &delta, const MetricDescription &metric);
/// "+20%", or "new" or "removed".
std::string formatRelativeChange(const Delta &delta,
                                 Presence presence = Presence::Both);
/// "100 -> 120", or "100" if it did not change.
std::string formatCounts(const Delta &delta);
/// Red for growth and green for a fall.
Style styleOf(const Delta &delta);

} // namespace bough::cli

#endif
