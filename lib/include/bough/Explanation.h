#ifndef BOUGH_EXPLANATION_H
#define BOUGH_EXPLANATION_H

#include "bough/Diff.h"

#pragma GCC visibility push(default)
namespace bough {

/// A place in the source that accounts for a part of a change.
struct Place {
  enum class Reason : std::uint8_t {
    Code,       ///< Its own code costs more or less each time that it runs.
    Iterations, ///< It is a loop, and repeats more or less often.
    Calls,      ///< It calls `callee` more or less often.
    Inside, ///< The change is inside `callee`, which is from a system header.
  };

  /// Of the contexts of the function or loop, the one that has the greatest
  /// part of the change.
  ContextId context;
  /// Which sides have that function or loop at all.
  Presence presence = Presence::Both;
  /// The change, summed over all contexts of the function. It includes what
  /// follows from it in the functions that are called.
  Value change = 0;
  Reason reason = Reason::Code;
  FrameId callee;
  /// The number of iterations or of calls, if that is the reason.
  Delta count;
};

/// Where a change arises. It has one row for each function that behaves
/// differently than it did. Work that only moved, as when a function is
/// extracted, inlined, renamed or called from elsewhere, cancels out against
/// the place that it came from.
struct Explanation {
  /// The places that cost more and those that cost less, each with the greatest
  /// change first.
  std::vector<Place> dearer, cheaper;
  /// The part of the change that is in neither list, because it is too small or
  /// within the noise.
  Value rest = 0;
};

} // namespace bough
#pragma GCC visibility pop

#endif
