// The block of last resort, which is shared by all functions and read by no
// one. Its key matches none, so all that it calls comes back to the runtime.

#ifndef BOUGH_RT_SCRATCH_H
#define BOUGH_RT_SCRATCH_H

#include "rt/Block.h"

namespace bough::rt {

Block *scratchBlock(const abi::Descriptor &callee);
bool isScratch(const Slot *slot);

} // namespace bough::rt

#endif
