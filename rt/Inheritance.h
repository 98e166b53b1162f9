// A forked child starts with an empty recording, and pays only for what it
// uses of its parent's.
//
// What it may use are the blocks of the calls that were under way at the fork,
// on its own stack or on that of any fiber. Those calls hold the addresses of
// their blocks in registers and on stacks, so we can neither list them nor move
// them. Left alone, they would go on counting in the parent's file.
//
// So the child covers all of the parent's pages with a private *filler*, in
// which each word is the address of `noBlock`. Read as a slot, such a word
// causes a miss. Used as a counter, it counts up from a known value.
//
// When a block turns out to be in use, the child *adopts* it. It makes an empty
// *twin* of each block of that chunk in its own recording, adds what the filler
// has counted, and maps the twins over the filler. It learns what the block
// stands for from a second view of the parent's file.
//
// A block that counts but makes no call is noticed only at a pause, a snapshot
// or the end of the process. A child that is killed loses those counts.

#ifndef BOUGH_RT_INHERITANCE_H
#define BOUGH_RT_INHERITANCE_H

#include "rt/Block.h"

namespace bough::rt {

/// In a forked child: covers the parent's pages with filler, and maps the
/// second view of its file. Returns the header in that view, or null if the
/// child cannot record.
abi::RecordingHeader *leaveParentsRecording();

/// Notes that every forked child needs a copy of `record`, such as a module or
/// a tag, in its own recording. Needs `sharedState`.
void bequeath(const abi::Record &record);
/// In a forked child: copies the records that the parent has bequeathed.
void copyBequests();

/// Returns the place in this process's recording of a slot that was made in an
/// ancestor's; null for any other slot, and if there is no room.
Slot *adopt(Slot *slot);

/// Adopts every block that has counted something but has made no call. Needs
/// signals blocked.
void adoptAllInUse();

} // namespace bough::rt

#endif
