// Finds the block for a function that was entered through a slot that holds
// another.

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

/// Makes no system call unless something is new besides the context.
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
  // A handler can get here only if a seccomp filter keeps us from blocking it.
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
