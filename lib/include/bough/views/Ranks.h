#ifndef BOUGH_VIEWS_RANKS_H
#define BOUGH_VIEWS_RANKS_H

#include "bough/Spread.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Ranks : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  Value ranks = 0;
  /// The spread of each context, and at Root that of the whole program. If a
  /// sum of ranks was filtered or pruned afterwards, the spreads of the
  /// contexts that changed are not known, and a warning says so.
  Column<ContextId, ContextSpread> spreads;
};

/// Which ranks do more than the others? This reads the inputs at `paths`, and
/// filters each before it sums them. A run without an MPI rank counts as one
/// rank. System frames are shown by default. Throws unless there are several
/// ranks.
Ranks ranks(std::span<const std::string> paths,
            const Selection &selection = {});
/// Like the above, for one profile that holds all ranks or their sum.
Ranks ranks(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Ranks &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
