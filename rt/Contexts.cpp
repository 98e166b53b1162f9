// Folding keeps inclusive costs exact, at the price of a context for each order
// in which the functions of a cycle first occur. An interpreter has millions of
// such orders, so each recursion has a budget of contexts. Once that is spent,
// each function of the cycle gets a single *merged* context, right below the
// one from which the cycle was entered. Blocks are keyed by context and callee,
// so the number of calls from each function to each other one stays exact.

#include "rt/Contexts.h"

namespace bough::rt {

/// A function, in a union-find forest of those that have been seen to call each
/// other.
struct Cycle {
  Cycle *joined = nullptr;
  uint32_t frame = 0;

  Cycle *root() {
    Cycle *root = this;
    while (Cycle *next = loadAcquire(root->joined))
      root = next;
    if (root != this)
      storeRelease(joined, root);
    return root;
  }

  /// Unites two sets, always by linking the newer root to the older. So a cycle
  /// seldom changes its root. And since a fiber can carry its contexts to
  /// another thread, two threads may join at once, but their links cannot form
  /// a ring.
  void join(Cycle &other) {
    Cycle *older = root(), *newer = other.root();
    if (std::pair(newer->frame, newer) < std::pair(older->frame, older))
      std::swap(older, newer);
    if (older != newer)
      storeRelease(newer->joined, older);
  }
};

/// The contexts of one cycle's functions below one context outside it.
struct Recursion {
  Context *anchor = nullptr;
  uint32_t contexts = 0;
  bool noted = false;

  bool isSpent() const { return contexts >= abi::RecursionBudget; }
};

namespace {

Context rootContext;
Context collapsedRoot{.collapsed = true};

bool isFunction(uint32_t frame) {
  return at<abi::FrameRecord>(frame)->info.kind == abi::FrameKind::Function;
}

/// Returns what `table` has for a key, or else a copy of `fresh` that it has
/// from now on; null if there is no room.
template <typename T, typename First, typename Second>
T *findOrAdd(Table &table, Arena &arena, First first, Second second,
             const T &fresh) {
  T *entry = table.find<T>(first, second);
  if (entry || !(entry = arena.create<T>()))
    return entry;
  *entry = fresh;
  return table.insert(first, second, entry) ? entry : nullptr;
}

/// Checks whether calling a function of `cycle` from `from` is a recursion. If
/// so, this adds all the functions on the way round to the cycle, and returns
/// the context from which the cycle was first entered. Otherwise it returns
/// null.
Context *closeCycle(Context *from, Cycle &cycle) {
  const Cycle *root = cycle.root();
  Context *anchor = nullptr;
  for (Context *above = from; above->cycle; above = above->parent)
    if (above->cycle->root() == root)
      anchor = above->parent;
  for (Context *above = from; anchor && above != anchor; above = above->parent)
    cycle.join(*above->cycle);
  return anchor;
}

} // namespace

Call::Call(Slot *slot, Workspace &work)
    : slot(slot), work(work), ownerContext(&rootContext) {
  if (slot == &rootSlot)
    return;
  Block &owner = Block::owning(slot);
  const abi::Descriptor &caller =
      at<abi::FunctionRecord>(owner.header().function)->descriptor;
  ownerContext = reinterpret_cast<Context *>(owner.header().context);
  nodes = caller.nodes();
  site = caller.sites()[slot - owner.slots()];
}

/// Returns null if that takes a new context and there is no room for one.
Context *Call::enter(Context *from, uint32_t frame) const {
  Context *context = work.contexts.find<Context>(from, frame);
  if (!context) {
    if (isCollapsing() && !from->collapsed)
      return nullptr;
    context = enterAnew(from, frame);
    if (!context || !work.contexts.insert(from, frame, context))
      return nullptr;
  }
  if (context->recursion && context->recursion->isSpent() && !context->merged)
    return mergedContext(*context->recursion, frame, context->cycle);
  return context;
}

Context *Call::enterAnew(Context *from, uint32_t frame) const {
  const bool function = isFunction(frame);
  Context fresh{{from, frame},
                function ? frame : from->function,
                from->collapsed,
                !function && from->merged,
                from->cycle};
  if (function && !from->collapsed) {
    if (!(fresh.cycle = findOrAdd(work.cycles, work.arena, frame, 0,
                                  Cycle{.frame = frame})))
      return nullptr;
    if (Context *anchor = closeCycle(from, *fresh.cycle)) {
      if (!(fresh.recursion =
                findOrAdd(work.cycles, work.arena, anchor, fresh.cycle->root(),
                          Recursion{anchor})))
        return nullptr;
      if (fresh.recursion->isSpent())
        return mergedContext(*fresh.recursion, frame, fresh.cycle);
    }
  }
  const auto [foldsTo, distinctFunctions] = abi::fold(from, frame, function);
  if (foldsTo)
    return foldsTo;
  fresh.distinctFunctions = distinctFunctions;
  if (fresh.recursion)
    ++fresh.recursion->contexts;
  Context *context = work.arena.create<Context>();
  return context ? &(*context = fresh) : nullptr;
}

Context *Call::mergedContext(Recursion &recursion, uint32_t frame,
                             Cycle *cycle) const {
  if (!recursion.noted && !(recursion.noted = noteMerging(frame)))
    return nullptr;
  Context *anchor = recursion.anchor;
  return findOrAdd(work.contexts, work.arena, &recursion, frame,
                   Context{{anchor, frame, anchor->distinctFunctions + 1},
                           frame,
                           /*collapsed=*/false,
                           /*merged=*/true,
                           cycle,
                           &recursion});
}

bool Call::noteMerging(uint32_t frame) const {
  const NoSignals quiet;
  const Locked locked;
  return append<abi::RecursionRecord>(0, [&](abi::RecursionRecord &record) {
    record.slot = offsetOf(slot);
    record.frame = frame;
  });
}

Context *Call::context() const {
  if (ownerContext->collapsed)
    return nullptr;
  Context *context = ownerContext;
  // Quadratic in the depth of inlining, but needs no stack.
  for (uint32_t reached = 0; context && reached != site.node;) {
    uint32_t next = site.node;
    while (nodes[next].parent != reached)
      next = nodes[next].parent;
    context = enter(context, nodes[next].frame);
    reached = next;
  }
  return context;
}

Context *Call::collapsedContext() const {
  uint32_t node = site.node;
  while (node && !isFunction(nodes[node].frame))
    node = nodes[node].parent;
  const uint32_t function = node ? nodes[node].frame : ownerContext->function;
  return function ? enter(&collapsedRoot, function) : &collapsedRoot;
}

/// Decides whether the callee may make its tail calls as jumps. A function that
/// jumps cannot restore the context ID, which an uninstrumented caller needs.
/// But one that never jumps may overflow the stack. Only a recursion can do
/// that, so outside of one it never jumps.
///
/// Inside one, it depends on who called. If the site calls the callee by name,
/// no uninstrumented code is in between, and jumping is safe. If it calls
/// something else, or calls through a pointer, the callee has to check at run
/// time.
uint32_t Call::flags(Context &context, const abi::Descriptor &callee) const {
  const uint32_t flags = context.collapsed ? uint32_t{abi::Collapsed} : 0;
  const bool mayBeRecursive =
      context.collapsed || context.merged || !callee.ownNode ||
      abi::nearestWithFrame(&context, callee.nodes()[callee.ownNode].frame);
  if (!mayBeRecursive)
    return flags;
  if (site.callee == callee.symbol)
    return flags | abi::MayTailCall;
  return flags | abi::UnknownCaller |
         (site.callee == abi::Site::Indirect ? uint32_t{abi::MayTailCall} : 0);
}

} // namespace bough::rt
