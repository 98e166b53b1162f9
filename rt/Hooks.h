// The functions by which the libraries in rt/preload report to the runtime.
//
// Those libraries are also loaded into programs that have no runtime, such as a
// shell, so they refer to the hooks weakly and may find them null. A program
// may also bring an older runtime. A hook therefore never changes its
// signature, and one that was added after release 0.1 needs a test for null of
// its own.

#ifndef BOUGH_RT_HOOKS_H
#define BOUGH_RT_HOOKS_H

#include "abi/Measures.h"

#ifdef BOUGH_PRELOAD
#define BOUGH_HOOK(symbol)                                                     \
  __asm__(symbol) __attribute__((weak, visibility("default")))
#else
#define BOUGH_HOOK(symbol)                                                     \
  __asm__(symbol) __attribute__((visibility("default")))
#endif

namespace bough::rt {

/// A heap block's size, and the record of the context that allocated it.
struct HeldBlock {
  uint64_t bytes;
  abi::AllocationRecord *owner;
};

void allocated(void *block, size_t bytes, abi::Allocator allocator)
    BOUGH_HOOK(BOUGH_ALLOCATED);
/// Like `allocated` for a block of the program's, and notes who asked for it.
void allocatedBy(void *block, size_t bytes, const void *caller)
    BOUGH_HOOK("__bough_allocated_by");
/// A block that libc has allocated is now the program's.
void handOver(void *block) BOUGH_HOOK("__bough_hand_over");
/// Has to be called before the block is really freed, as another thread may be
/// given the same address at once. Returns what was known of the block.
HeldBlock freeing(void *block) BOUGH_HOOK(BOUGH_FREEING);
/// Takes `freeing` back, after a `realloc` that failed.
void keep(void *block, HeldBlock held) BOUGH_HOOK("__bough_keep");

/// The thread is about to ask for a lock, and to wait for as long as that
/// takes.
void requesting(abi::WaitKind kind, const void *lock)
    BOUGH_HOOK("__bough_requesting");
void acquired(abi::WaitKind kind, const void *lock)
    BOUGH_HOOK("__bough_acquired");
void releasing(const void *lock) BOUGH_HOOK("__bough_releasing");

struct Wait {
  uint64_t startNanos; ///< 0 if it is not being measured.
  abi::WaitRecord *record;
};

Wait beginWait(abi::WaitKind kind, const void *object)
    BOUGH_HOOK("__bough_begin_wait");
void endWait(Wait wait) BOUGH_HOOK("__bough_end_wait");

} // namespace bough::rt

#endif
