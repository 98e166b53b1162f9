// A made-up run, as a log of all that happened in it. A test builds profiles of
// the log, and works out from the log itself what their views have to say.

#ifndef BOUGH_TEST_UNIT_SIMULATION_H
#define BOUGH_TEST_UNIT_SIMULATION_H

#include "bough/views/View.h"

namespace bough::test {

/// Names, the outermost first. A function is one of "a" to "e", of which "d"
/// and "e" are from system headers. The loop of "a" is "a.loop".
using Path = std::vector<std::string>;

/// One call of a function, or one arrival at a loop.
struct Visit {
  unsigned thread = 0; ///< 0 or 1. Their ids are 10 and 11.
  Path stack;
  Value cpu = 0, duration = 0, iterations = 0;
  std::uint32_t line = 0; ///< The one that it ran, once.
  Value held = 0;         ///< Negative if it gave memory back.
  std::string lock;
  Value waited = 0, bytesRead = 0;

  bool isLoop() const { return stack.back().size() > 1; }
  std::string function() const { return stack.back().substr(0, 1); }
};

/// Each visit takes this long, so that the log has a clock.
inline constexpr Value VisitNanos = 1000;

std::vector<Visit> simulate(unsigned seed, std::size_t visits);

/// The profile that a recording of `log` would give. At its end, the threads
/// are in a deadlock.
Profile profileOf(std::span<const Visit> log);

/// Where a visit shows in a view.
struct Place {
  Path path;
  /// Whether its own frame ends the path, or a caller's or placeholder's does.
  bool isOwn = false;
};

/// Applies filters to one stack. None if they drop it. Patterns are taken as
/// the names of functions. `maxDepth`, unless zero, then prunes it.
std::optional<Place> placeOf(const Visit &visit,
                             const views::Selection &selection,
                             std::size_t maxDepth);

} // namespace bough::test

#endif
