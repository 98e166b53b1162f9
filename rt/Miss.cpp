// The slow path of entering a function, taken when the slot is empty or holds
// another function's block. It has three stages, each rarer than the last:
//
// - `lookUp` finds a callee that has been called through this slot before, in a
//   hash table of the thread's. This is all that an indirect call with several
//   targets needs.
// - `resolve` works out the context, and finds or adds the block for it. It
//   blocks signals only for rarer work, such as taking more room or describing
//   a new function.
// - If there is no room or no recording, the function gets the scratch block,
//   and its counts are lost.

#include "rt/Block.h"
#include "rt/Catalog.h"
#include "rt/ContextId.h"
#include "rt/Contexts.h"
#include "rt/Inheritance.h"
#include "rt/Paths.h"
#include "rt/Process.h"
#include "rt/Scratch.h"
#include "rt/Tags.h"

namespace bough::rt {

[[clang::preserve_most]] Block *miss(Slot *slot, const abi::Descriptor *callee)
    BOUGH_EXPORT(BOUGH_MISS);

namespace {

/// Finds or adds the block for a call in one context. Returns null if `context`
/// is null, or if there is no room and the context has no block yet.
Block *blockIn(Thread &thread, Workspace &work, Context *context,
               const Call &call, const abi::FunctionRecord &function) {
  if (!context)
    return nullptr;
  const abi::Descriptor &callee = function.descriptor;
  Path path(work, call.slot, *context, call.flags(*context, callee),
            callee.key + uint64_t{2} * thread.tag);
  if (Block *known =
          path.find(blockBytes(callee.counterCount, callee.siteCount)))
    return known;
  if (isCollapsing() && !context->collapsed)
    return path.fallBack();
  Block *block =
      work.room.addBlock({.caller = offsetOf(call.slot),
                          .function = offsetOf(&function),
                          .context = reinterpret_cast<uint64_t>(context),
                          .flags = path.flags() | thread.tag << abi::TagShift,
                          .key = callee.key},
                         callee.counterCount, callee.siteCount, *thread.record);
  return block && path.add(*block) ? block : path.fallBack();
}

Block *resolve(Thread &thread, Workspace &work, Slot *slot,
               const abi::Descriptor &callee, const void *code) {
  Slot *recorded = slot == &rootSlot || isRecorded(slot) ? slot : adopt(slot);
  const abi::FunctionRecord *function =
      recorded ? describe(callee, code) : nullptr;
  if (!function)
    return nullptr;
  const Call call(taggedSlot(thread, recorded), work);
  Block *block = hostAt(thread, recorded, callee.key);
  if (!block)
    block = blockIn(thread, work, call.context(), call, *function);
  if (!block)
    block = blockIn(thread, work, call.collapsedContext(), call, *function);
  if (!block)
    return nullptr;
  noteCallee(thread, recorded, *block);
  // A slot that only ever has one callee needs no entry.
  if (slot == &rootSlot || *slot != &noBlock)
    work.callees.insert(slot, callee.key ^ thread.calleeSalt, block);
  if (slot != &rootSlot)
    storeRelease(*slot, block);
  return block;
}

/// Picks the workspace in which to resolve the call. The usual one is claimed
/// without blocking signals, so a new context alone costs no system call. If it
/// is claimed already, we are in a signal handler that has interrupted this
/// very code, or one has jumped out of it, and we use the spare.
Block *resolveInThread(Thread &thread, Slot *slot,
                       const abi::Descriptor &callee, const void *code) {
  if (thread.claimWorkspace(__builtin_frame_address(0))) {
    Block *block = resolve(thread, thread.usual, slot, callee, code);
    thread.releaseWorkspace();
    return block;
  }
  if (auto *known = thread.spare.callees.find<Block>(
          slot, callee.key ^ thread.calleeSalt))
    return known;
  const NoSignals quiet;
  return resolve(thread, thread.spare, slot, callee, code);
}

[[clang::preserve_most, gnu::noinline]] BOUGH_ALIGNS_STACK Block *
slowMiss(Slot *slot, const abi::Descriptor &callee, const void *code) {
  if (isScratch(slot) || (self && !ownsRecording() && !startProcess()))
    return scratchBlock(callee);
  Block *block = nullptr;
  // If signals are supposed to be blocked, this can only be a handler that a
  // seccomp filter kept us from blocking. The runtime's tables may be half
  // changed, so the handler's counts are given up.
  if (!NoSignals::areHeld()) {
    if (!self) {
      const NoSignals quiet;
      if (!startProcess())
        return scratchBlock(callee);
      if (!self)
        startThread(callee.key);
    }
    block = self ? resolveInThread(*self, slot, callee, code) : nullptr;
  }
  if (!block && recording)
    setFlags(abi::CountsLost);
  return block ? block : scratchBlock(callee);
}

} // namespace

/// A signal handler may interrupt this and pass through the same slot.
/// Whichever block the slot ends up with is valid, as its key is checked on
/// every entry.
Block *lookUp(Slot *slot, const abi::Descriptor &callee, const void *code) {
  if (slot == &rootSlot) [[unlikely]]
    slot = callerOfRoot();
  Block *block =
      self
          ? self->usual.callees.find<Block>(slot, callee.key ^ self->calleeSalt)
          : nullptr;
  if (!block) [[unlikely]]
    return slowMiss(slot, callee, code);
  if (slot != &rootSlot)
    storeRelease(*slot, block);
  return block;
}

Block *miss(Slot *slot, const abi::Descriptor *callee) {
  return lookUp(slot, *callee, __builtin_return_address(0));
}
BOUGH_BIND_ON_LOAD(BOUGH_MISS);

} // namespace bough::rt
