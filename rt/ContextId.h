// The context ID is meant to be one variable for each thread, but a process can
// end up with two. An executable defines its own, to which the libraries bind.
// They do not if a version script hides it, and a plugin does not if it is
// loaded with RTLD_DEEPBIND: those use the runtime's. The runtime then joins
// the two where it can, and marks the recording.

#ifndef BOUGH_RT_CONTEXTID_H
#define BOUGH_RT_CONTEXTID_H

#include "rt/Block.h"
#include "rt/Tags.h"

namespace bough::rt {

/// Looks for a variable that the executable keeps to itself.
void findHiddenContextId();

/// The slot of the pending call, for a function that found its own variable at
/// the root.
Slot *callerOfRoot();

/// The offset of a context ID in the recording, or 0 if it has none.
uint32_t recordedOffset(Slot *slot);

/// That of the current one. Neither may be called with `sharedState` held.
inline uint32_t currentSlot() {
  uint32_t offset = offsetOf(current);
  if (!offset)
    offset = recordedOffset(current);
  return offset && self && self->hosts
             ? offsetOf(findTaggedSlot(*self, at<Slot>(offset)))
             : offset;
}

} // namespace bough::rt

#endif
