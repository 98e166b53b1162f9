// Blocks and slots as instrumented code sees them; abi/Descriptor.h has the
// layout.

#ifndef BOUGH_RT_BLOCK_H
#define BOUGH_RT_BLOCK_H

#include "abi/Folding.h"
#include "abi/Recording.h"
#include "rt/Recording.h"

namespace bough::rt {

struct Block;
using Slot = Block *;

/// A `Block *` is a block pointer, and so points at the key in the middle of
/// the block. The header and the counters lie before it, and the slots after
/// it.
struct Block {
  uint64_t key;

  abi::BlockHeader &header() {
    return *at<abi::BlockHeader>(-offsetof(abi::BlockHeader, key), this);
  }
  uint64_t &counter(uint32_t index) {
    return *at<uint64_t>(abi::counterOffset(index), this);
  }
  Slot *slots() { return at<Slot>(abi::slotOffset(0), this); }

  static Block &in(abi::BlockRecord &record) {
    return *at<Block>(record.keyOffset(), &record);
  }

  /// The block that a slot belongs to. Slots hold aligned pointers and keys are
  /// odd, so the first odd word before the slot is the key.
  static Block &owning(Slot *slot) {
    while (!(reinterpret_cast<uintptr_t>(loadAcquire(*slot)) & 1))
      --slot;
    return *reinterpret_cast<Block *>(slot);
  }
};

/// What an empty slot points at. No function has its key.
extern Block noBlock;

/// The context ID outside all instrumented calls. It is shared by all threads
/// and so stays empty.
extern Slot rootSlot BOUGH_EXPORT(BOUGH_ROOT_SLOT);

extern thread_local constinit Slot *current BOUGH_EXPORT(BOUGH_CURRENT);

/// Returns the block for a call of `callee` through `slot`, and makes one if
/// need be. It never fails: without room it returns the scratch block. `code`
/// is an address in the callee.
[[clang::preserve_most, gnu::used]] Block *
lookUp(Slot *slot, const abi::Descriptor &callee,
       const void *code) asm("__bough_look_up");

} // namespace bough::rt

#endif
