// Finds where a change arises. The walk goes down the tree until a context can
// answer for its whole subtree, and so names neither the ancestors that merely
// contain a change nor the descendants that merely follow it.

#include "bough/Diff.h"
#include "bough/Traversal.h"

#include <algorithm>
#include <cmath>

namespace bough {
namespace {

/// The part of a change that may be left over when we call it explained.
constexpr double Slack = 0.1;
/// The same for sampled time, which follows a count less closely.
constexpr double CountSlack = 0.25;

bool isGreater(const Cause &a, const Cause &b) {
  auto rank = [](const Cause &cause) {
    return std::pair(std::abs(cause.delta.change()), ~cause.context.index);
  };
  return rank(a) > rank(b);
}

class CauseFinder {
public:
  CauseFinder(const Diff &diff, const Diff::Measure &measure, std::size_t limit)
      : Difference(diff), Tree(diff.tree()), Limit(limit),
        Costs(diff.contexts(measure, /*followMoves=*/true)) {
    if (!measure.normalize && diff.hasMetric(metrics::Calls.name)) {
      Calls = diff.counts(metrics::Calls);
      Iterations = diff.counts(metrics::Iterations);
    }
  }

  Diff::Causes find() && {
    PreOrder walk(Tree);
    for (ContextId context : walk)
      if (explainsSubtree(context))
        walk.skipChildren();
      else if (Costs.self[context].isSignificant())
        add(context, Cause::Kind::Self);
    std::sort_heap(Found.greatest.begin(), Found.greatest.end(), isGreater);
    return std::move(Found);
  }

private:
  bool explainsSubtree(ContextId context) {
    const Delta &whole = Costs.inclusive[context];
    if (!whole.isSignificant())
      return false;
    // A new context has an earlier cost if something has moved into it. It is
    // then judged like any other.
    Presence presence = Difference.presence(context);
    if (presence == Presence::New && whole.before == 0)
      add(context, Cause::Kind::New);
    else if (presence == Presence::Removed)
      add(context, Cause::Kind::Removed);
    else if (followsItsCount(context))
      add(context, Cause::Kind::Executed);
    else if (isSpread(context))
      add(context, Cause::Kind::Spread);
    else
      return false;
    return true;
  }

  /// Whether the subtree costs the same each time that it runs, and has only
  /// run more or less often.
  bool followsItsCount(ContextId context) const {
    if (Calls.empty())
      return false;
    bool isLoop = Tree.frame(context).kind == FrameKind::Loop;
    const Delta &count = (isLoop ? Iterations : Calls)[context];
    const Delta &whole = Costs.inclusive[context];
    if (count.before == 0 || !count.isSignificant())
      return false;
    double expected = whole.before * count.relativeChange();
    double slack = whole.noise > 0 ? CountSlack : Slack;
    return std::abs(whole.change() - expected) <=
           slack * std::abs(whole.change());
  }

  /// Whether the change is divided among the context and its children. That is
  /// so if no part changed by more than its noise, or if several changed and
  /// all in proportion.
  bool isSpread(ContextId context) const {
    const Delta &whole = Costs.inclusive[context];
    double size = std::abs(whole.change()), greatest = 0, offStep = 0;
    bool anySignificant = false;
    auto weigh = [&](const Delta &part) {
      greatest = std::max<double>(greatest, std::abs(part.change()));
      offStep += std::abs(part.change() - part.before * whole.relativeChange());
      anySignificant |= part.isSignificant();
    };
    weigh(Costs.self[context]);
    for (ContextId child : Children(Tree, context))
      weigh(Costs.inclusive[child]);
    return !anySignificant ||
           (greatest < (1 - Slack) * size && offStep <= Slack * size);
  }

  /// Keeps the greatest causes in a heap, with the least of them on top.
  void add(ContextId context, Cause::Kind kind) {
    std::vector<Cause> &heap = Found.greatest;
    Cause cause{
        context, kind,
        (kind == Cause::Kind::Self ? Costs.self : Costs.inclusive)[context]};
    ++Found.count;
    if (heap.size() == Limit) {
      if (Limit == 0 || !isGreater(cause, heap.front()))
        return;
      std::pop_heap(heap.begin(), heap.end(), isGreater);
      heap.pop_back();
    }
    heap.push_back(cause);
    std::push_heap(heap.begin(), heap.end(), isGreater);
  }

  const Diff &Difference;
  const Profile &Tree;
  std::size_t Limit;
  Diff::Contexts Costs;
  Column<ContextId, Delta> Calls, Iterations;
  Diff::Causes Found;
};

} // namespace

Diff::Causes Diff::causes(const Measure &measure, std::size_t limit) const {
  return CauseFinder(*this, measure, limit).find();
}

} // namespace bough
