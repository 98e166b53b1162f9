// Finds the block for a function that was entered through a slot that holds
// another.

#include "rt/Block.h"
#include "rt/Catalog.h"
#include "rt/Process.h"
#include "rt/Settings.h"
#include "rt/Thread.h"

#include <algorithm>

namespace bough::rt {

Block noBlock;
Slot rootSlot = &noBlock;
thread_local constinit Slot *current = &rootSlot;

[[clang::preserve_most]] Block *miss(Slot *slot, const abi::Descriptor *callee)
    BOUGH_EXPORT(BOUGH_MISS);
void find() BOUGH_EXPORT(BOUGH_FIND);

namespace {

Context rootContext;
Context collapsedRoot{.collapsed = true};

/// The block of last resort, shared by all functions and read by no one. Its
/// key matches none, so all that it calls comes back here.
Block *scratchBlock(const abi::Descriptor &callee) {
  static struct {
    uint64_t counters[abi::MaxBlockWords];
    abi::BlockHeader header;
    Slot slots[abi::MaxBlockWords];
  } scratch;
  static std::atomic<uint32_t> readySlots;

  // Threads that race here store the same values.
  for (uint32_t slot = readySlots; slot < callee.siteCount; readySlots = ++slot)
    storeRelease(scratch.slots[slot], &noBlock);
  storeRelease<uint32_t>(scratch.header.flags, abi::MayTailCall);
  return reinterpret_cast<Block *>(&scratch.header.key);
}

bool collapsing() { return hasFlags(abi::LimitReached | abi::FileStuck); }

/// Returns null if that takes a new context and there is no room for one.
Context *enter(Thread &thread, Context *from, uint32_t frame) {
  if (auto *known = thread.contexts.find<Context>(from, frame))
    return known;
  if (collapsing() && !from->collapsed)
    return nullptr;
  const bool isFunction =
      at<abi::FrameRecord>(frame)->info.kind == abi::FrameKind::Function;
  auto [context, distinctFunctions] = abi::fold(from, frame, isFunction);
  if (!context) {
    if (!(context = thread.arena.create<Context>()))
      return nullptr;
    *context = {{from, frame, distinctFunctions},
                isFunction ? frame : from->function,
                from->collapsed};
  }
  return thread.contexts.insert(from, frame, context) ? context : nullptr;
}

/// A call that is being made.
struct Call {
  Context *ownerContext =
      &rootContext; ///< What the calling block was entered from.
  std::span<const abi::Node> nodes;
  abi::Site site{0, ~abi::Site::Indirect};

  explicit Call(Slot *slot) {
    if (slot == &rootSlot)
      return;
    Block &owner = Block::owning(slot);
    const abi::Descriptor &caller =
        at<abi::FunctionRecord>(owner.header().function)->descriptor;
    ownerContext = reinterpret_cast<Context *>(owner.header().context);
    nodes = caller.nodes();
    site = caller.sites()[slot - owner.slots()];
  }

  /// The context of the call, inlined frames included; null without room.
  Context *context(Thread &thread) const {
    if (ownerContext->collapsed)
      return nullptr;
    Context *context = ownerContext;
    // Quadratic in the depth of inlining, but needs no stack.
    for (uint32_t reached = 0; context && reached != site.node;) {
      uint32_t next = site.node;
      while (nodes[next].parent != reached)
        next = nodes[next].parent;
      context = enter(thread, context, nodes[next].frame);
      reached = next;
    }
    return context;
  }

  /// The context that stands for all calls from the same source function.
  Context *collapsedContext(Thread &thread) const {
    uint32_t function = ownerContext->function;
    for (uint32_t node = site.node; node; node = nodes[node].parent) {
      if (at<abi::FrameRecord>(nodes[node].frame)->info.kind ==
          abi::FrameKind::Function) {
        function = nodes[node].frame;
        break;
      }
    }
    return function ? enter(thread, &collapsedRoot, function) : &collapsedRoot;
  }

  /// A function that jumps to another cannot restore the context ID, which an
  /// uninstrumented caller needs; one that never jumps may overflow the stack.
  /// Only recursion overflows it, and a direct call to something else proves
  /// that there is uninstrumented code in between.
  uint32_t tailCallFlag(Context *context, const abi::Descriptor &callee) const {
    if (site.callee != abi::Site::Indirect && site.callee != callee.symbol)
      return 0;
    const bool mayBeRecursive =
        context->collapsed || !callee.ownNode ||
        abi::nearestWithFrame(context, callee.nodes()[callee.ownNode].frame);
    return mayBeRecursive ? uint32_t{abi::MayTailCall} : 0;
  }
};

Block *addBlock(Thread &thread, const abi::BlockHeader &header,
                const abi::Descriptor &callee) {
  const size_t bytes = sizeof(abi::BlockRecord) + sizeof header +
                       size_t{8} * (callee.counterCount + callee.siteCount);
  auto *record = static_cast<abi::BlockRecord *>(thread.takeRoom(bytes));
  if (!record)
    return nullptr;
  record->record.bytes = bytes;
  record->counterCount = callee.counterCount;
  record->slotCount = callee.siteCount;
  Block &block = Block::in(*record);
  block.header() = header;
  std::fill_n(block.slots(), callee.siteCount, &noBlock);
  storeRelease(record->record.kind, abi::BlockRecord::Kind);
  return &block;
}

Block *blockIn(Thread &thread, Context *context, const Call &call, Slot *slot,
               const abi::FunctionRecord &function) {
  if (!context)
    return nullptr;
  const abi::Descriptor &callee = function.descriptor;
  const uint32_t flags = call.tailCallFlag(context, callee) |
                         (context->collapsed ? uint32_t{abi::Collapsed} : 0);
  const uint64_t variant = reinterpret_cast<uint64_t>(context) | flags;
  if (auto *known = thread.blocks.find<Block>(variant, callee.key))
    return known;
  if (collapsing() && !context->collapsed)
    return nullptr;
  Block *block = addBlock(thread,
                          {.caller = slot == &rootSlot ? 0 : offsetOf(slot),
                           .function = offsetOf(&function),
                           .context = reinterpret_cast<uint64_t>(context),
                           .flags = flags,
                           .key = callee.key},
                          callee);
  return block && thread.blocks.insert(variant, callee.key, block) ? block
                                                                   : nullptr;
}

Block *resolve(Slot *slot, const abi::Descriptor &callee, const void *code) {
  if (!startProcess())
    return nullptr;
  Thread *thread = self ? self : startThread(callee.key);
  const abi::FunctionRecord *function =
      thread ? describe(callee, code) : nullptr;
  Block *block = nullptr;
  if (function) {
    const Call call(slot);
    block = blockIn(*thread, call.context(*thread), call, slot, *function);
    if (!block)
      block = blockIn(*thread, call.collapsedContext(*thread), call, slot,
                      *function);
  }
  if (!block) {
    setFlags(abi::CountsLost);
    return nullptr;
  }
  // A slot that only ever has one callee needs no entry.
  if (slot == &rootSlot || *slot != &noBlock)
    thread->callees.insert(slot, callee.key, block);
  if (slot != &rootSlot)
    storeRelease(*slot, block);
  return block;
}

/// Is called with a stack that may not be aligned.
[[clang::preserve_most, gnu::noinline, gnu::force_align_arg_pointer]] Block *
slowMiss(Slot *slot, const abi::Descriptor &callee, const void *code) {
  if (slot != &rootSlot && !isRecorded(slot))
    return scratchBlock(callee);
  const NoSignals quiet;
  if (static std::atomic<bool> warned;
      slot != &rootSlot && current == &rootSlot && !warned.exchange(true))
    warn("time, and calls into shared libraries, have no context: ",
         "the program hides " BOUGH_CURRENT,
         "; export it, or compile with -fPIC");
  Block *block = resolve(slot, callee, code);
  return block ? block : scratchBlock(callee);
}

} // namespace

/// A signal handler may interrupt this and pass through the same slot.
/// Whichever block the slot ends up with is valid, as its key is checked on
/// every entry.
Block *lookUp(Slot *slot, const abi::Descriptor &callee, const void *code) {
  Block *block = self ? self->callees.find<Block>(slot, callee.key) : nullptr;
  if (!block) [[unlikely]]
    return slowMiss(slot, callee, code);
  if (slot != &rootSlot)
    storeRelease(*slot, block);
  return block;
}

Block *miss(Slot *slot, const abi::Descriptor *callee) {
  return lookUp(slot, *callee, __builtin_return_address(0));
}

// Only `slowMiss` needs an aligned stack, and it sees to that itself.
[[gnu::naked]] void find() {
  asm(".cfi_def_cfa_offset 8 + " BOUGH_RED_ZONE R"(
       .cfi_offset %rip, -8 - )" BOUGH_RED_ZONE R"(
       push %rax; .cfi_adjust_cfa_offset 8
       push %rdi; .cfi_adjust_cfa_offset 8
       push %rsi; .cfi_adjust_cfa_offset 8
       push %rdx; .cfi_adjust_cfa_offset 8
       mov %r10, %rdi
       mov %r11, %rsi
       mov 32(%rsp), %rdx
       call __bough_look_up
       mov %rax, %r11
       pop %rdx; .cfi_adjust_cfa_offset -8
       pop %rsi; .cfi_adjust_cfa_offset -8
       pop %rdi; .cfi_adjust_cfa_offset -8
       pop %rax; .cfi_adjust_cfa_offset -8
       ret)");
}

} // namespace bough::rt
