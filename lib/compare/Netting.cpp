#include "compare/Netting.h"

#include "bough/Traversal.h"

#include <algorithm>

namespace bough {

/// Moves some of the earlier value of `from` to `to`: as much as the one has
/// lost, but no more than the other has gained.
static void transfer(Delta &from, Delta &to) {
  Value moved = std::max<Value>(std::min(-from.change(), to.change()), 0);
  from.before -= moved;
  to.before += moved;
}

Netting::Netting(const Diff &diff)
    : Difference(diff), Tree(diff.tree()), Bones(diff, {&Root, 1}) {}

Column<ContextId, Delta> Netting::selfValues(const Metric &metric) const {
  Column<ContextId, Delta> values = Difference.counts(metric);
  if (!Difference.hasMetric(metric.name))
    return values;
  bool isEntries = Difference.description(metric.name).subject ==
                   MetricDescription::Subject::Entries;
  if (Tree.hasContexts())
    takeOver(values, /*byFunction=*/isEntries);
  else if (!isEntries)
    takeOverInGraph(values, metric);
  if (isEntries && Tree.hasContexts())
    excuseWrappers(values);
  return values;
}

/// Lets each new context take over what others at its joint have lost. With
/// `byFunction`, the calls of a function can only make up for calls of the same
/// function, and the entries to a loop for those to other loops.
void Netting::takeOver(Column<ContextId, Delta> &values,
                       bool byFunction) const {
  auto poolOf = [&](ContextId context) {
    bool isApart = byFunction && !Tree.frame(context).isScope();
    return std::pair(Bones.jointOf(context),
                     isApart ? Bones.inSource(Tree.frameId(context))
                             : FrameId());
  };
  std::map<std::pair<JointId, FrameId>, std::vector<ContextId>> losers;
  for (ContextId context : Tree.contexts())
    if (values[context].change() < 0)
      losers[poolOf(context)].push_back(context);
  for (ContextId context : Tree.contexts()) {
    if (Difference.presence(context) != Presence::New)
      continue;
    auto pool = losers.find(poolOf(context));
    while (pool != losers.end() && !pool->second.empty() &&
           values[context].change() > 0) {
      Delta &loser = values[pool->second.back()];
      transfer(loser, values[context]);
      if (loser.change() >= 0)
        pool->second.pop_back();
    }
  }
}

/// In a call graph, a new function takes over from its callers, and any
/// function from the removed ones that it used to call.
void Netting::takeOverInGraph(Column<ContextId, Delta> &values,
                              const Metric &metric) const {
  Column<FrameId, ContextId> contextOf(Tree.frames().size());
  for (ContextId context : Tree.contexts())
    contextOf[Tree.frameId(context)] = context;
  for (const Diff::Edge &edge : Difference.edges({metric.name})) {
    ContextId caller = contextOf[edge.caller], callee = contextOf[edge.callee];
    if (!caller || !callee)
      continue;
    if (Difference.presence(callee) == Presence::New)
      transfer(values[caller], values[callee]);
    else if (Difference.presence(callee) == Presence::Removed)
      transfer(values[callee], values[caller]);
  }
}

/// A new function that holds old work may be called as often as that work was
/// entered, or as often as its caller ran.
void Netting::excuseWrappers(Column<ContextId, Delta> &calls) const {
  Column<ContextId, Delta> iterations = Difference.counts(metrics::Iterations);
  for (ContextId context : Tree.contextsBottomUp()) {
    if (Difference.presence(context) != Presence::New ||
        Tree.frame(context).isScope())
      continue;
    Value entered = 0;
    for (ContextId child : Children(Tree, context))
      entered = std::max(entered, calls[child].before);
    if (entered == 0)
      continue;
    ContextId caller = Tree.parent(context);
    bool inLoop = caller != Root && Tree.frame(caller).kind == FrameKind::Loop;
    Value ran = (inLoop ? iterations : calls)[caller].before;
    Delta &own = calls[context];
    own.before =
        std::max(own.before, std::min(own.after, std::max(entered, ran)));
  }
}

} // namespace bough
