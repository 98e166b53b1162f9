#ifndef BOUGH_VIEWS_RANKS_H
#define BOUGH_VIEWS_RANKS_H

#include "bough/Spread.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Ranks : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  Value ranks = 0;
  /// Of each context, and at Root of the whole. The spread of a context that
  /// was changed by filtering or pruning a sum is not known, and a warning says
  /// so.
  Column<ContextId, ContextSpread> spreads;
};

/// Sums the inputs at `paths`, and keeps each context's spread over the ranks.
/// A run without an MPI rank counts as one. Each input is filtered before it is
/// summed, and system frames are shown by default.
Profile sumRanks(std::span<const std::string> paths,
                 const Selection &selection = {});

/// Which ranks do more than the others? Throws unless there are several.
Ranks ranks(std::span<const std::string> paths,
            const Selection &selection = {});
/// The same, for one profile that holds all ranks or their sum.
Ranks ranks(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Ranks &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
