#include "rt/Inheritance.h"

#include "rt/Catalog.h"
#include "rt/Contexts.h"
#include "rt/Filler.h"
#include "rt/Process.h"
#include "rt/RecordingFile.h"
#include "rt/Tags.h"

#include <algorithm>

namespace bough::rt {
namespace {

/// A chunk of an ancestor that has a copy in this process's recording.
struct Copy {
  const Chunk *chunk;
  abi::ChunkRecord *record;
  /// Whether the copy could be mapped over the filler. If not, running calls
  /// still count in the filler, and `refresh` has to fetch their counts.
  bool replacesFiller;
};

struct Bequest {
  uint32_t offset;
  Bequest *next;
};

/// The recording of a process that this one descends from.
struct Ancestor {
  Mapping filled; ///< Where it was, and calls may still point.
  Mapping view;   ///< The file, which that process may go on changing.
  const Chunk *chunks;
  Ancestor *older;

  template <typename T>
  T &at(size_t offset) const {
    return *static_cast<T *>(view.at(offset));
  }
};

Ancestor *parent;
Bequest *bequests, **endOfBequests = &bequests;

/// Guards all adopting, and is taken before `sharedState`.
Mutex adopting;
Table copies;       ///< (ancestor, page of its file) to `Copy`.
Table adoptedSlots; ///< From the old address to the new.

uint64_t takeCount(uint64_t &filler) {
  return std::exchange(filler, fillerWord()) - fillerWord();
}

/// Brings `copy` up to date with its chunk's blocks and with their counts. A
/// block that is new in it has no function, so readers pass over it.
void refresh(const Ancestor &ancestor, const Copy &copy) {
  auto &original = ancestor.at<abi::ChunkRecord>(copy.chunk->offset);
  forEachBlock(original, [&](abi::BlockRecord &record) {
    const size_t distance =
        reinterpret_cast<char *>(&record) - reinterpret_cast<char *>(&original);
    auto &twin = *at<abi::BlockRecord>(distance, copy.record);
    if (twin.record.kind == abi::RecordKind::None) {
      twin = {{abi::RecordKind::None, record.record.bytes},
              record.counterCount,
              record.slotCount};
      Block::in(twin).header().flags = Block::in(record).header().flags;
      Block::in(twin).key = Block::in(record).key;
      std::fill_n(Block::in(twin).slots(), twin.slotCount, &noBlock);
      storeRelease(twin.record.kind, abi::BlockRecord::Kind);
    }
    auto &filler = *at<Block>(distance + twin.keyOffset(), copy.chunk->record);
    for (uint32_t index = 0; index < twin.counterCount; ++index)
      if (filler.counter(index) != fillerWord())
        Block::in(twin).counter(index) += takeCount(filler.counter(index));
  });
}

Copy *findCopy(const Ancestor &ancestor, uint32_t offset) {
  return copies.find<Copy>(&ancestor, offset / pageBytes());
}

/// Returns the copy of the chunk that `offset` is in; null if there is no such
/// chunk, or no room.
Copy *copyAround(const Ancestor &ancestor, uint32_t offset) {
  if (Copy *known = findCopy(ancestor, offset))
    return known;
  const Chunk *chunk = ancestor.chunks;
  while (chunk && offset - chunk->offset >= chunk->bytes)
    chunk = chunk->older;
  auto *copy = static_cast<Copy *>(chunk ? allocate(sizeof(Copy)) : nullptr);
  const Locked locked;
  if (!copy || !(copy->record = addChunk(chunk->bytes, *self->record)))
    return nullptr;
  copy->chunk = chunk;
  refresh(ancestor, *copy);
  const Segment mapped{reinterpret_cast<char *>(copy->record),
                       offsetOf(copy->record), chunk->bytes};
  copy->replacesFiller =
      file::exists() &&
      file::map(mapped.offset(), mapped.bytes, &mapped, chunk->record) >= 0;
  for (uint32_t page = 0; page < chunk->bytes / pageBytes(); ++page)
    copies.insert(&ancestor, chunk->offset / pageBytes() + page, copy);
  return copy;
}

/// The place in this recording of what is at `offset` in a chunk of `ancestor`.
template <typename T>
T *twinOf(const Ancestor &ancestor, uint32_t offset) {
  const Copy *copy = copyAround(ancestor, offset);
  return copy ? at<T>(offset - copy->chunk->offset, copy->record) : nullptr;
}

Block *twinOf(const Ancestor &ancestor, const Block &original) {
  return twinOf<Block>(ancestor, ancestor.view.offsetOf(&original));
}

/// The offset of the slot that first led to a block, or 0. If the recording
/// names the slot of a share, this returns that of its host instead, because
/// the host is where a call that is under way really runs; see rt/Tags.h.
uint32_t callingSlot(const Ancestor &ancestor, const abi::BlockHeader &header) {
  if (!header.caller)
    return 0;
  Block &owner = Block::owning(&ancestor.at<Slot>(header.caller));
  return owner.header().flags & abi::Share
             ? header.caller - ancestor.view.offsetOf(&owner) + (owner.key - 1)
             : header.caller;
}

Block *callerOf(const Ancestor &ancestor, Block &original) {
  const uint32_t slot = callingSlot(ancestor, original.header());
  return slot ? &Block::owning(&ancestor.at<Slot>(slot)) : nullptr;
}

/// Fills in the function, the caller and the context of a twin. The twin of its
/// caller must have been described already. Returns false if there is no room.
bool describeTwin(const Ancestor &ancestor, const abi::BlockHeader &original,
                  abi::BlockHeader &twin) {
  const abi::FunctionRecord *function = inherit(
      ancestor.at<abi::FunctionRecord>(original.function), ancestor.view);
  const uint32_t slot = callingSlot(ancestor, original);
  const Call call(slot ? twinOf<Slot>(ancestor, slot) : &rootSlot, self->spare);
  Context *context = original.flags & abi::Collapsed ? nullptr : call.context();
  if (!function || !(context || (context = call.collapsedContext())))
    return false;
  // If the parent's path to the block led through merged contexts, it is only
  // the first of many. The child's recording has to say so too.
  for (const auto *above = reinterpret_cast<const Context *>(original.context);
       above; above = above->parent)
    if (above->merged && above->recursion)
      if (const abi::FrameRecord *frame = inherit(above->frame, ancestor.view))
        call.noteMerging(offsetOf(frame));
  twin.caller = offsetOf(call.slot);
  twin.context = reinterpret_cast<uint64_t>(context);
  twin.flags = inheritedFlags(twin.flags);
  twin.flags |= context->collapsed ? uint32_t{abi::Collapsed} : 0;
  storeRelease(twin.function, offsetOf(function));
  return true;
}

/// Adopts a block after its callers. That is quadratic in their number, but
/// needs no stack.
bool adopt(const Ancestor &ancestor, Block &original) {
  for (;;) {
    Block *outermost = nullptr, *itsTwin = nullptr;
    for (Block *block = &original; block; block = callerOf(ancestor, *block)) {
      Block *twin = twinOf(ancestor, *block);
      if (!twin)
        return false;
      if (twin->header().function)
        break;
      outermost = block, itsTwin = twin;
    }
    if (!outermost)
      return true;
    if (!describeTwin(ancestor, outermost->header(), itsTwin->header()))
      return false;
  }
}

bool hasCounted(abi::BlockRecord &record) {
  for (uint32_t index = 0; index < record.counterCount; ++index)
    if (Block::in(record).counter(index))
      return true;
  return false;
}

void adoptAllInUse(const Ancestor &ancestor, const Chunk &chunk) {
  if (!findCopy(ancestor, chunk.offset) &&
      isUntouched(chunk.record, chunk.bytes))
    return;
  const Copy *copy = copyAround(ancestor, chunk.offset);
  if (!copy)
    return setFlags(abi::CountsLost);
  if (!copy->replacesFiller)
    refresh(ancestor, *copy);
  forEachBlock(*copy->record, [&](abi::BlockRecord &twin) {
    if (Block::in(twin).header().function || !hasCounted(twin))
      return;
    const uint32_t offset =
        chunk.offset + offsetOf(&Block::in(twin)) - offsetOf(copy->record);
    if (!adopt(ancestor, ancestor.at<Block>(offset)))
      setFlags(abi::CountsLost);
  });
}

bool mayAdopt() { return ownsRecording() && (self || startThread(0)); }

} // namespace

abi::RecordingHeader *leaveParentsRecording() {
  auto *ancestor = static_cast<Ancestor *>(mapPages(sizeof(Ancestor)));
  if (!ancestor)
    return nullptr;
  for (Segment segment : mapping.segments()) {
    segment.bytes = std::min(
        segment.bytes, alignUp(usedBytes + 1, pageBytes()) - segment.offset());
    ancestor->filled.add(segment);
    const long view = file::map(segment.offset(), segment.bytes, &segment);
    if (view < 0)
      return nullptr;
    segment.address = reinterpret_cast<char *>(view);
    ancestor->view.add(segment);
  }
  const Segment &last = mapping.segments().back();
  const size_t kept = ancestor->filled.segments().back().bytes;
  sys(SYS_munmap, last.address + kept, last.bytes - kept);

  ancestor->chunks = std::exchange(newestChunk, nullptr);
  ancestor->older = std::exchange(parent, ancestor);
  recording = &ancestor->at<abi::RecordingHeader>(0);
  mapping.clear();
  adopting.reset();
  copies = adoptedSlots = {};

  // Cover the recordings of older ancestors again too. The parent may have
  // counted in their filler, or mapped its own copies over it.
  Filler filler(usedBytes);
  for (; ancestor; ancestor = ancestor->older)
    for (const Segment &segment : ancestor->filled.segments())
      if (!filler.cover(segment.address, segment.bytes))
        return nullptr;
  return recording;
}

void bequeath(const abi::Record &record) {
  if (auto *bequest = static_cast<Bequest *>(allocate(sizeof(Bequest)))) {
    bequest->offset = offsetOf(&record);
    storeRelease(*endOfBequests, bequest);
    endOfBequests = &bequest->next;
  }
}

void copyBequests() {
  const Locked locked;
  endOfBequests = &bequests;
  for (const Bequest *next = std::exchange(bequests, nullptr); next;
       next = next->next) {
    const auto &original = parent->at<abi::Record>(next->offset);
    auto *copy = static_cast<abi::Record *>(reserveRecord(original.bytes));
    if (!copy)
      return;
    copyBytes(copy, &original, original.bytes);
    commitRecord(original.bytes);
    bequeath(*copy);
    if (copy->kind == abi::ModuleRecord::Kind)
      noteModule(reinterpret_cast<abi::ModuleRecord &>(*copy));
  }
}

Slot *adopt(Slot *slot) {
  if (Slot *known = adoptedSlots.find<Slot>(slot, 0))
    return known;
  for (const Ancestor *ancestor = parent; ancestor;
       ancestor = ancestor->older) {
    const uint32_t offset = ancestor->filled.offsetOf(slot);
    if (!offset)
      continue;
    const NoSignals quiet;
    if (!mayAdopt())
      return nullptr;
    const Locked locked(adopting);
    if (!adopt(*ancestor, Block::owning(&ancestor->at<Slot>(offset))))
      return nullptr;
    Slot *twin = twinOf<Slot>(*ancestor, offset);
    adoptedSlots.insert(slot, 0, twin);
    return twin;
  }
  return nullptr;
}

void adoptAllInUse() {
  if (!parent || !mayAdopt())
    return;
  const Locked locked(adopting);
  for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->older)
    for (const Chunk *chunk = ancestor->chunks; chunk; chunk = chunk->older)
      adoptAllInUse(*ancestor, *chunk);
}

} // namespace bough::rt
