// What a thread keeps for --with memory and --with locks. All of it starts as
// zeros.

#ifndef BOUGH_RT_MEASURESTATE_H
#define BOUGH_RT_MEASURESTATE_H

#include "abi/Measures.h"

namespace bough::rt {

struct HeapUse {
  uint32_t recordOffset; ///< Of the thread's record, once it has allocated.
  int64_t unsharedBytes; ///< What the heap's size does not show yet.
};

/// What the kernel said of a thread at one moment.
struct Usage {
  uint64_t nanos; ///< That moment, or 0 if the reading is of no more use.
  uint64_t cpuNanos;
  long blocks, preemptions;
};

struct LockUser {
  abi::LockStateRecord *state;
  abi::LockUse *held;
  uint64_t mostHeld;
  Usage usage;
};

} // namespace bough::rt

#endif
