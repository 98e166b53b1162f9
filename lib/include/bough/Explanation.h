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

  /// The function or loop, in the context that has the most of the change.
  ContextId context;
  /// Which sides have that function or loop at all.
  Presence presence = Presence::Both;
  /// Over all contexts of the function, with all that follows from it in the
  /// functions that it calls.
  Value change = 0;
  Reason reason = Reason::Code;
  FrameId callee;
  /// The iterations or the calls, if they are the reason.
  Delta count;
};

/// Where a change arises, with one row for each function that behaves otherwise
/// than it did. Work that only moved, as when a function is extracted, inlined,
/// renamed or called from elsewhere, is netted against where it came from.
struct Explanation {
  /// The greatest change first.
  std::vector<Place> dearer, cheaper;
  /// What is in neither, as it is too small or within the noise.
  Value rest = 0;
};

} // namespace bough
#pragma GCC visibility pop

#endif
