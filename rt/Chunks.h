// A chunk is room in the recording that one thread fills with blocks. It
// consists of whole pages, so that a forked child can map its own copy over one
// chunk without affecting any other; see rt/Inheritance.h.

#ifndef BOUGH_RT_CHUNKS_H
#define BOUGH_RT_CHUNKS_H

#include "rt/Block.h"

namespace bough::rt {

/// Where a chunk lies. This is kept in private memory, where a forked child can
/// still read it after the parent's pages have been covered.
struct Chunk {
  abi::ChunkRecord *record;
  uint32_t offset, bytes;
  const Chunk *older;
};

/// The head of a list of all chunks in this process's recording.
extern const Chunk *newestChunk;

/// Returns null if there is no room. Needs `sharedState`.
abi::ChunkRecord *addChunk(size_t bytes, const abi::ThreadRecord &thread);

/// Calls `visit(abi::BlockRecord &)` for the blocks in a chunk.
template <typename Visit>
void forEachBlock(abi::ChunkRecord &chunk, Visit visit) {
  for (size_t next = sizeof chunk; next < chunk.record.bytes;) {
    auto &block = *at<abi::BlockRecord>(next, &chunk);
    if (loadAcquire(reinterpret_cast<uint32_t &>(block.record.kind)) == 0)
      return;
    visit(block);
    next += block.record.bytes;
  }
}

inline size_t blockBytes(uint32_t counterCount, uint32_t slotCount) {
  return sizeof(abi::BlockRecord) + sizeof(abi::BlockHeader) +
         size_t{8} * (counterCount + slotCount);
}

/// Hands out room for blocks to one thread, mostly without locking.
class BlockRoom {
public:
  /// Returns a block that has counted nothing and called nothing, or null.
  Block *addBlock(const abi::BlockHeader &header, uint32_t counterCount,
                  uint32_t slotCount, const abi::ThreadRecord &thread);

private:
  abi::BlockRecord *take(size_t bytes, const abi::ThreadRecord &thread);

  char *next = nullptr;
  size_t left = 0, chunkBytes = 0;
};

} // namespace bough::rt

#endif
