// The block of last resort, which a function gets if there is no recording or
// no room in it. All functions and threads share it, and nobody reads its
// counters. Its slots stay empty, so every call that is made from it comes back
// to the runtime, and gets the scratch block too.

#ifndef BOUGH_RT_SCRATCH_H
#define BOUGH_RT_SCRATCH_H

#include "rt/Block.h"

namespace bough::rt {

Block *scratchBlock(const abi::Descriptor &callee);
bool isScratch(const Slot *slot);

} // namespace bough::rt

#endif
