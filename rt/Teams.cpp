// Gives the workers of an OpenMP region a frame; abi/Teams.h says why.

#include "abi/Teams.h"
#include "rt/Measure.h"
#include "rt/NumberedFrame.h"

namespace bough::rt {

uint64_t formingTeam() BOUGH_EXPORT(BOUGH_FORMING_TEAM);
void joiningTeam(uint64_t creator) BOUGH_EXPORT(BOUGH_JOINING_TEAM);

uint64_t formingTeam() { return currentSlot(); }

/// A worker stays under the frame until it joins another team, since it may
/// still run the region's tasks when its own part has returned.
void joiningTeam(uint64_t creator) {
  static thread_local constinit Slot *joined = nullptr;
  if (current != &rootSlot && current != joined)
    return; // This is the thread that began the region.
  current = &rootSlot;
  if (!creator)
    return;
  const int64_t numbers[] = {recording->pid, static_cast<int64_t>(creator)};
  const NumberedFrame team(abi::TeamPrefix, numbers);
  current = joined =
      lookUp(&rootSlot, team.descriptor, __builtin_return_address(0))->slots();
}

} // namespace bough::rt
