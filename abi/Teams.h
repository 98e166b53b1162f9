// A worker thread of OpenMP serves many regions, and one region may be reached
// in many contexts. So that they do not mix, the worker runs each under a frame
// that names the context, such as `[team 4711/65576]`. The reader takes those
// frames off again, and keeps the context as the creator of what was under
// them.

#ifndef BOUGH_ABI_TEAMS_H
#define BOUGH_ABI_TEAMS_H

/// `uint64_t()`: a parallel region is about to begin. Returns its creator.
#define BOUGH_FORMING_TEAM "__bough_forming_team"
/// `void(uint64_t)`: this thread is about to do its part of that region.
#define BOUGH_JOINING_TEAM "__bough_joining_team"

namespace bough::abi {

/// The name of such a frame is this, the process ID, a slash, the offset of the
/// creator's slot in the recording of that process, and a closing bracket.
inline constexpr char TeamPrefix[] = "[team ";

} // namespace bough::abi

#endif
