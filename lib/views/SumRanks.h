#ifndef BOUGH_VIEWS_SUMRANKS_H
#define BOUGH_VIEWS_SUMRANKS_H

#include "bough/views/View.h"

namespace bough::views {

/// Sums the inputs at `paths`, and keeps each context's spread over the ranks.
/// A run without an MPI rank counts as one rank. Each input is filtered before
/// it is summed, and system frames are shown by default.
Profile sumRanks(std::span<const std::string> paths,
                 const Selection &selection = {});

} // namespace bough::views

#endif
