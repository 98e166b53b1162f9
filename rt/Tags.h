// Keeps what a thread does under each tag apart.
//
// A call that begins under a tag gets a block for that tag, so most code knows
// nothing of tags. The exception are the calls that are under way when the tag
// changes: they hold their blocks in registers, and go on counting there. Such
// a block becomes a *host*, which serves every tag and has a *share* for each.
// A share is a block that no code runs in. When the tag changes, each host
// hands what it has counted since the last change to its share, and exchanges
// its slots for those that the next share has kept. In all records, a share's
// slots stand in for those of its host.
//
// Nothing tells which calls are under way, so every block that has ever led to
// a change stays a host.

#ifndef BOUGH_RT_TAGS_H
#define BOUGH_RT_TAGS_H

#include "abi/Tags.h"
#include "rt/Block.h"
#include "rt/Thread.h"

namespace bough::rt {

/// The slot that stands for `slot` under the thread's tag.
Slot *findTaggedSlot(const Thread &thread, Slot *slot);
inline Slot *taggedSlot(const Thread &thread, Slot *slot) {
  return thread.hosts ? findTaggedSlot(thread, slot) : slot;
}

/// The host that calls through `slot` enter for the function `key`, or null.
Block *hostAt(const Thread &thread, Slot *slot, uint64_t key);

/// Whatever calls a host has to be one too.
void noteCallee(Thread &thread, Slot *slot, Block &callee);

/// For a thread that takes over from one that has ended.
void clearTag(Thread &thread);

/// In a forked child, which goes on under the tag that `forking` had.
void restartTagsAfterFork(const Thread *forking);
/// The flags for a block that such a child takes over from its parent.
uint32_t inheritedFlags(uint32_t flags);

} // namespace bough::rt

#endif
