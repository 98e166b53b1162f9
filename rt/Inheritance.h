// A forked child starts with an empty recording, and pays only for what it
// uses of its parent's.
//
// What it may use are the blocks of the calls that were under way at the fork,
// on its stack or on that of any fiber. Those calls hold the blocks' addresses,
// and no one knows which they are. So the child covers all of the parent's
// pages with a private *filler*, in which each word is the address of
// `noBlock`: as a slot such a word misses, and as a counter it counts up from a
// known value. When a block turns out to be in use, the child *adopts* it. It
// copies the block's chunk to its own recording and maps the copy over the
// filler, and it learns what the block stands for from a second view of the
// parent's file.

#ifndef BOUGH_RT_INHERITANCE_H
#define BOUGH_RT_INHERITANCE_H

#include "rt/Block.h"

namespace bough::rt {

/// In a forked child: takes the parent's pages out of harm's way. Returns the
/// header in the second view, or null if the child cannot record.
abi::RecordingHeader *leaveParentsRecording();

/// Has a child copy `record` to its own recording. Needs `sharedState`.
void bequeath(const abi::Record &record);
/// Makes those copies.
void copyBequests();

/// Returns the place in this process's recording of a slot that was made in an
/// ancestor's; null for any other slot, and if there is no room.
Slot *adopt(Slot *slot);

/// Adopts every block that has counted something but has made no call. Needs
/// signals blocked.
void adoptAllInUse();

} // namespace bough::rt

#endif
