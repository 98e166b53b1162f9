// The context ID is meant to be one variable for each thread, but a process can
// end up with two.
//
// An executable may define its own, and normally the runtime and all libraries
// bind to that. They use the runtime's instead if a version script hides the
// executable's, and so does a plugin that is loaded with RTLD_DEEPBIND. A
// function that finds its own variable at the root therefore looks at the other
// one too. That does not recover every context, so the recording gets a flag.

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

/// The offset of the slot that the thread's present work is charged to, which
/// takes its tag into account. Neither this nor `recordedOffset` may be called
/// with `sharedState` held, because in a forked child they may have to adopt a
/// block.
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
