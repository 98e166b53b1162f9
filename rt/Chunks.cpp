#include "rt/Chunks.h"

#include "rt/Memory.h"

#include <algorithm>

namespace bough::rt {

const Chunk *newestChunk;

abi::ChunkRecord *addChunk(size_t bytes, const abi::ThreadRecord &thread) {
  auto *chunk = static_cast<Chunk *>(allocate(sizeof(Chunk)));
  auto *record =
      reinterpret_cast<abi::ChunkRecord *>(chunk ? takePages(bytes) : nullptr);
  if (!record)
    return nullptr;
  record->thread = offsetOf(&thread);
  storeRelease(record->record.kind, abi::ChunkRecord::Kind);
  *chunk = {record, offsetOf(record), record->record.bytes, newestChunk};
  storeRelease<const Chunk *>(newestChunk, chunk);
  return record;
}

abi::BlockRecord *BlockRoom::take(size_t bytes,
                                  const abi::ThreadRecord &thread) {
  const size_t largestChunkBytes = std::max<size_t>(16 << 10, pageBytes());
  // This keeps one thread's counters off the next one's cache lines.
  constexpr size_t SlackBytes = 64;
  constexpr size_t Overhead = sizeof(abi::ChunkRecord) + SlackBytes;
  if (bytes > left) {
    chunkBytes = isCollapsing() ? pageBytes()
                                : std::clamp(2 * chunkBytes, pageBytes(),
                                             largestChunkBytes);
    const size_t room =
        std::max(alignUp(bytes + Overhead, pageBytes()), chunkBytes);
    const NoSignals quiet;
    const Locked locked;
    abi::ChunkRecord *chunk = addChunk(room, thread);
    if (!chunk)
      return nullptr;
    next = reinterpret_cast<char *>(chunk + 1);
    left = room - Overhead;
  }
  left -= bytes;
  return reinterpret_cast<abi::BlockRecord *>(
      std::exchange(next, next + bytes));
}

Block *BlockRoom::addBlock(const abi::BlockHeader &header,
                           uint32_t counterCount, uint32_t slotCount,
                           const abi::ThreadRecord &thread) {
  const size_t bytes = blockBytes(counterCount, slotCount);
  abi::BlockRecord *record = take(bytes, thread);
  if (!record)
    return nullptr;
  record->record.bytes = bytes;
  record->counterCount = counterCount;
  record->slotCount = slotCount;
  Block &block = Block::in(*record);
  block.header() = header;
  std::fill_n(block.slots(), slotCount, &noBlock);
  storeRelease(record->record.kind, abi::BlockRecord::Kind);
  return &block;
}

} // namespace bough::rt
