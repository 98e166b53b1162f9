// The parts of a program that can have a pattern: the whole of it, and each of
// its functions and loops.

#ifndef BOUGH_SHARING_SCOPES_H
#define BOUGH_SHARING_SCOPES_H

#include "sharing/Traffic.h"

namespace bough::sharing {

/// The traffic and work of one such part, including all that it calls. A frame
/// is summed over all its contexts, since the main thread reaches it along
/// another path than the threads that it starts.
struct Scope {
  Traffic traffic;
  ByMotif work;
  /// The bytes that are not `Control`, by the main motif where they are read.
  ByMotif bytesRead;
  Value iterations = 0;
  /// For each place in the code, the bytes that each thread reads there, apart
  /// from control and setup. Only the program has these.
  std::vector<std::map<unsigned, Value>> places;
};

struct Scopes {
  Scopes(const Profile &profile, const Sharing &sharing);

  /// The greater of a scope's shares of the traffic and of the work.
  double weightOf(const Scope &scope) const;

  Scope program;
  /// The functions and loops that have any traffic.
  std::map<FrameId, Scope> frames;
};

} // namespace bough::sharing

#endif
