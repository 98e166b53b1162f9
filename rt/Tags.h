// Keeps what a thread does under each tag apart.
//
// A call that begins under a tag gets a block for that tag, so most code knows
// nothing of tags. The exceptions are the calls that are under way when the tag
// changes, such as the `main` that calls `bough_tag` in a loop. They hold their
// blocks in registers, and go on counting there.
//
// Such a block becomes a *host*, which serves every tag and has a *share* for
// each. A share is a block that no code runs in. When the tag changes, each
// host adds what it has counted since the last change to the old tag's share.
// It also saves its slots there, and takes those that the new tag's share has
// saved, so its callees find their blocks for the new tag without a miss.
// Wherever a record names a slot of a host, it names that of the share instead.
//
// We cannot tell when a call has returned, so every block that has ever led to
// a change of tag stays a host.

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

/// The host that a call of the function `key` through `slot` has to run in, or
/// null if there is none.
Block *hostAt(const Thread &thread, Slot *slot, uint64_t key);

/// Notes that a call through `slot` has been given the block `callee`. If that
/// is a host, its callers may be under way at a change of tag too, and become
/// hosts.
void noteCallee(Thread &thread, Slot *slot, Block &callee);

/// For a thread that takes over from one that has ended.
void clearTag(Thread &thread);

/// In a forked child, which goes on under the tag that `forking` had.
void restartTagsAfterFork(const Thread *forking);
/// The flags for a block that such a child takes over from its parent.
uint32_t inheritedFlags(uint32_t flags);

} // namespace bough::rt

#endif
