#include "rt/Tags.h"

#include "rt/ContextId.h"
#include "rt/Inheritance.h"
#include "rt/Measure.h"
#include "rt/Process.h"
#include "rt/Text.h"

#include <algorithm>
#include <new>

namespace bough::rt {

void setTag(const char *name) BOUGH_EXPORT("__bough_tag");

namespace {

struct Host {
  Block *block;
  uint32_t counterCount, slotCount;
  Host *caller;     ///< Null at a root.
  uint32_t site;    ///< Which of the caller's slots first led here.
  Block *share;     ///< Null only for lack of room.
  uint64_t *handed; ///< For each counter, how much of it the shares hold.
  Host *next;
};

} // namespace

struct Hosts {
  Table byBlock; ///< A host's block, or one of its shares, to the host.
  Table shares;  ///< (host, tag) to share.
  Table bySlot;  ///< (slot, key) to a host's block.
  Host *first = nullptr, **end = &first; ///< Callers come before callees.
  /// Part of the thread's `calleeSalt`. Incrementing it makes every entry in
  /// the thread's tables of callees unreachable.
  uint32_t epoch = 0;
  bool isChanging = false;
};

namespace {

/// The tags that have been used so far, in a hash table with open addressing.
/// Reading it takes no lock. It is consistent at every moment, so a forked
/// child can keep it whatever the other threads were doing.
struct KnownTag {
  uint64_t hash;
  uint32_t number;
} knownTags[2 * abi::MaxTags];
uint32_t tagCount;

uint32_t tagAtFork;

KnownTag &placeOf(uint64_t hash) {
  for (uint64_t index = hash >> 32;; ++index) {
    KnownTag &known = knownTags[index % std::size(knownTags)];
    if (const uint64_t found = loadAcquire(known.hash); !found || found == hash)
      return known;
  }
}

uint32_t addTag(const char *name, size_t bytes, uint64_t hash) {
  const NoSignals quiet;
  const Locked locked;
  KnownTag &known = placeOf(hash);
  if (known.hash)
    return known.number;
  const auto *added =
      tagCount == abi::MaxTags
          ? nullptr
          : append<abi::TagRecord>(bytes + 1, [&](abi::TagRecord &record) {
              record.number = tagCount + 1;
              copyBytes(&record + 1, name, bytes);
            });
  if (!added)
    return abi::OtherTag;
  bequeath(added->record);
  known.number = added->number;
  storeRelease(known.hash, hash);
  storeRelease(tagCount, known.number);
  return known.number;
}

uint32_t numberOf(const char *name) {
  if (!name || !*name)
    return 0;
  uint64_t hash = 0xcbf29ce484222325;
  size_t bytes = 0;
  for (; name[bytes] && bytes < abi::MaxTagBytes; ++bytes)
    hash = (hash ^ static_cast<uint8_t>(name[bytes])) * 0x100000001b3;
  hash = hash * 0x9e3779b97f4a7c15 | 1;
  const bool isFull = loadAcquire(tagCount) == abi::MaxTags;
  if (const KnownTag &known = placeOf(hash); loadAcquire(known.hash) == hash)
    return known.number;
  return isFull ? abi::OtherTag : addTag(name, bytes, hash);
}

void takeTag(Thread &thread, uint32_t tag) {
  const uint64_t epoch = thread.hosts ? thread.hosts->epoch : 0;
  thread.tag = tag;
  thread.calleeSalt = (epoch << 32 | tag) * 0x9e3779b97f4a7c15;
}

/// Needs signals blocked, and the share of the host's caller.
Block *addShare(Thread &thread, Host &host) {
  if (host.caller && !host.caller->share)
    return nullptr;
  const abi::BlockHeader &own = host.block->header();
  Block *share = thread.spare.room.addBlock(
      {.caller =
           host.caller ? offsetOf(host.caller->share->slots() + host.site) : 0,
       .function = own.function,
       .context = own.context,
       .flags = (own.flags & ~abi::TagFlags) | abi::Share |
                thread.tag << abi::TagShift,
       .key = offsetOf(host.block) | 1},
      host.counterCount, host.slotCount, *thread.record);
  Hosts &hosts = *thread.hosts;
  return share && hosts.byBlock.insert(share, 0, &host) &&
                 hosts.shares.insert(&host, thread.tag, share)
             ? share
             : nullptr;
}

/// Gives a host the share for the thread's tag.
void openShare(Thread &thread, Host &host) {
  Block *share = thread.hosts->shares.find<Block>(&host, thread.tag);
  if (!share) {
    const NoSignals quiet;
    if (!(share = addShare(thread, host)))
      setFlags(abi::TagsLost);
  }
  if (share)
    share->header().flags |= abi::OpenShare;
  storeRelease(host.share, share);
}

/// What a counter holds, without what it counted during pauses.
uint64_t trueCount(Block &block, uint32_t index) {
  const uint32_t offset = block.header().shadow;
  if (!offset)
    return hasFlags(abi::Paused) ? 0 : block.counter(index);
  const auto &shadow = *at<abi::ShadowRecord>(offset);
  const uint64_t word = reinterpret_cast<const uint64_t *>(&shadow + 1)[index];
  return shadow.frozen ? word : block.counter(index) - word;
}

/// Adds to the open share what the host has counted since the last change, and
/// closes the share. The host's counters are only read, so a signal handler may
/// count meanwhile. A count can seem to have fallen while another thread begins
/// the first pause, and is then skipped.
void handOver(Host &host, bool everPaused) {
  Block &block = *host.block, &share = *host.share;
  for (uint32_t index = 0; index < host.counterCount; ++index) {
    const uint64_t count =
        everPaused ? trueCount(block, index) : block.counter(index);
    if (count > host.handed[index])
      share.counter(index) += count - std::exchange(host.handed[index], count);
  }
  share.header().flags &= ~uint32_t{abi::OpenShare};
}

/// A signal handler must never see half a slot, so this copies whole words.
void copySlots(Block &from, Block &to, uint32_t count) {
  for (uint32_t index = 0; index < count; ++index)
    storeRelease(to.slots()[index], from.slots()[index]);
}

void closeShares(const Hosts &hosts, bool everPaused) {
  for (Host *host = hosts.first; host; host = host->next) {
    if (!host->share)
      continue;
    handOver(*host, everPaused);
    copySlots(*host->block, *host->share, host->slotCount);
  }
}

void changeTag(Thread &thread, uint32_t tag) {
  if (hasFlags(abi::EverPaused)) {
    const NoSignals quiet;
    const Locked locked;
    closeShares(*thread.hosts, true);
  } else {
    closeShares(*thread.hosts, false);
  }
  takeTag(thread, tag);
  for (Host *host = thread.hosts->first; host; host = host->next) {
    openShare(thread, *host);
    if (host->share)
      copySlots(*host->share, *host->block, host->slotCount);
  }
}

Host *hostOf(const Thread &thread, const Block &block) {
  return thread.hosts->byBlock.find<Host>(&block, 0);
}

/// Notes for `hostAt` that calls through `slot` lead to the host `callee`. If
/// `slot` is a share's, the entry is made for that of its host.
void addEntrance(Thread &thread, Slot *slot, Block &callee) {
  if (slot != &rootSlot) {
    Block &owner = Block::owning(slot);
    if (const Host *host = hostOf(thread, owner))
      slot = host->block->slots() + (slot - owner.slots());
  }
  if (!thread.hosts->bySlot.find<Block>(slot, callee.key))
    thread.hosts->bySlot.insert(slot, callee.key, &callee);
}

Slot *callerOf(Block &block) {
  const uint32_t offset = block.header().caller;
  return offset ? at<Slot>(offset) : &rootSlot;
}

/// The block's first caller has to be a host already.
bool addHost(Thread &thread, Block &block) {
  const abi::Descriptor &function =
      at<abi::FunctionRecord>(block.header().function)->descriptor;
  auto *host = static_cast<Host *>(
      allocate(sizeof(Host) + sizeof(uint64_t) * function.counterCount));
  if (!host)
    return false;
  *host = {.block = &block,
           .counterCount = function.counterCount,
           .slotCount = function.siteCount,
           .handed = reinterpret_cast<uint64_t *>(host + 1)};
  Slot *const slot = callerOf(block);
  if (slot != &rootSlot) {
    Block &owner = Block::owning(slot);
    host->caller = hostOf(thread, owner);
    host->site = slot - owner.slots();
  }
  Hosts &hosts = *thread.hosts;
  if (!hosts.byBlock.insert(&block, 0, host))
    return false;
  *std::exchange(hosts.end, &host->next) = host;
  addEntrance(thread, slot, block);
  openShare(thread, *host);
  return true;
}

/// Makes hosts of a block and its first callers, from the outermost on. That is
/// quadratic in their number, but needs no stack. Returns whether any of the
/// new ones may have other callers too.
bool addFirstCallers(Thread &thread, Block &block) {
  bool hasOthers = false;
  while (!hostOf(thread, block)) {
    Block *outermost = &block;
    for (Slot *slot; (slot = callerOf(*outermost)) != &rootSlot &&
                     !hostOf(thread, Block::owning(slot));)
      outermost = &Block::owning(slot);
    if (!addHost(thread, *outermost)) {
      setFlags(abi::TagsLost);
      return false;
    }
    hasOthers |= outermost->header().flags &
                 (abi::Reentered | abi::MixesPaths | abi::MixesLines);
  }
  return hasOthers;
}

/// Makes hosts of all blocks whose slots lead to one. Returns whether any of
/// those may have other callers in turn.
bool addOtherCallers(Thread &thread) {
  bool hasOthers = false;
  for (const Chunk *chunk = loadAcquire(newestChunk); chunk;
       chunk = chunk->older) {
    if (chunk->record->thread != offsetOf(thread.record))
      continue;
    forEachBlock(*chunk->record, [&](abi::BlockRecord &record) {
      Block &block = Block::in(record);
      if (!block.header().function || hostOf(thread, block) ||
          std::none_of(block.slots(), block.slots() + record.slotCount,
                       [&](Slot slot) { return hostOf(thread, *slot); }))
        return;
      hasOthers |= addFirstCallers(thread, block);
    });
  }
  return hasOthers;
}

/// Sees to it that all calls which may be under way at `slot` have hosts.
void addHostsAbove(Thread &thread, Slot *slot) {
  if (slot == &rootSlot || hostOf(thread, Block::owning(slot)))
    return;
  const NoSignals quiet;
  if (!addFirstCallers(thread, Block::owning(slot)))
    return;
  while (addOtherCallers(thread))
    continue;
  // A slot with several callees holds only the last of them, so the search
  // above may have missed a caller. Forget the known callees, so that each such
  // call goes through `noteCallee` again.
  ++thread.hosts->epoch;
  takeTag(thread, thread.tag);
}

bool startHosts(Thread &thread) {
  const NoSignals quiet;
  void *room = allocate(sizeof(Hosts));
  if (room)
    thread.hosts = new (room) Hosts;
  return room;
}

} // namespace

/// If a signal handler calls this while its thread is changing its tag or
/// making a block, the call is ignored.
void setTag(const char *name) {
  if (!measuredThread())
    return;
  Thread &thread = *self;
  const uint32_t tag = numberOf(name);
  if (tag == thread.tag || thread.isWorkspaceInUse(__builtin_frame_address(0)))
    return;
  if (!thread.hosts && !startHosts(thread))
    return setFlags(abi::TagsLost);
  if (__atomic_exchange_n(&thread.hosts->isChanging, true, __ATOMIC_ACQUIRE))
    return;
  if (tag == abi::OtherTag)
    setFlags(abi::TooManyTags);
  if (const uint32_t slot = recordedOffset(current))
    addHostsAbove(thread, at<Slot>(slot));
  settleTime(thread);
  changeTag(thread, tag);
  storeRelease(thread.hosts->isChanging, false);
}

Slot *findTaggedSlot(const Thread &thread, Slot *slot) {
  if (!isRecorded(slot))
    return slot;
  Block &owner = Block::owning(slot);
  const Host *host = hostOf(thread, owner);
  Block *share = host ? loadAcquire(host->share) : nullptr;
  return share ? share->slots() + (slot - owner.slots()) : slot;
}

Block *hostAt(const Thread &thread, Slot *slot, uint64_t key) {
  return thread.hosts ? thread.hosts->bySlot.find<Block>(slot, key) : nullptr;
}

void noteCallee(Thread &thread, Slot *slot, Block &callee) {
  if (!thread.hosts || thread.hosts->isChanging || !hostOf(thread, callee))
    return;
  const NoSignals quiet;
  addHostsAbove(thread, slot);
  addEntrance(thread, slot, callee);
}

void clearTag(Thread &thread) {
  if (thread.hosts && thread.tag)
    changeTag(thread, 0);
}

void restartTagsAfterFork(const Thread *forking) {
  tagAtFork = forking ? forking->tag : 0;
  if (self)
    takeTag(*self, tagAtFork);
}

uint32_t inheritedFlags(uint32_t flags) {
  return (flags & ~abi::TagFlags) | tagAtFork << abi::TagShift;
}

} // namespace bough::rt
