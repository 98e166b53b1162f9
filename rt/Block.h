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

  /// Slots hold aligned pointers, so the first odd word before one is the key.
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

/// The block for a call of `callee` through `slot`, which is made if need be.
/// `code` is an address in the callee.
[[clang::preserve_most, gnu::used]] Block *
lookUp(Slot *slot, const abi::Descriptor &callee,
       const void *code) asm("__bough_look_up");

} // namespace bough::rt

#endif
