#include "compare/Moves.h"

#include "bough/Traversal.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <cmath>

namespace bough {
namespace {

/// Keeps the search linear where a function is new in thousands of contexts.
constexpr std::size_t MostCandidates = 64;
/// How far the weights of two subtrees of different shape may lie apart.
constexpr double Tolerance = 0.25;

class MoveFinder {
public:
  MoveFinder(const Profile &tree, const Column<ContextId, Presence> &presence,
             const Column<ContextId, Delta> &weight)
      : Tree(tree), Presences(presence), Weight(weight),
        InBefore(tree.frames().size()), InAfter(tree.frames().size()) {
    for (ContextId context : Tree.contextsBottomUp()) {
      InBefore[Tree.frameId(context)] |= Presences[context] != Presence::New;
      InAfter[Tree.frameId(context)] |= Presences[context] != Presence::Removed;
      // Only code counts towards the shape. Whether a library's frame appears
      // at all depends on where the samples fell.
      ContextId parent = Tree.parent(context);
      if (Presences[parent] != Presence::Both && isCode(context))
        Shapes[parent] += mixHash(keyOf(context) + 1, shapeOf(context) * 31);
    }
    for (ContextId context : Tree.contexts()) {
      if (Presences[context] != Presence::New || !isFunction(context))
        continue;
      if (InBefore[Tree.frameId(context)])
        NewByFrame[Tree.frameId(context)].push_back(context);
      else
        NewNames[Tree.parent(context)].push_back(context);
    }
  }

  FoundMoves find() && {
    for (ContextId context : Tree.contexts()) {
      if (Presences[context] != Presence::Removed || !isFunction(context) ||
          Counterparts.contains(context))
        continue;
      bool renamed = !InAfter[Tree.frameId(context)];
      auto parent = Counterparts.find(Tree.parent(context));
      ContextId to =
          bestMatch(context, !renamed ? NewByFrame[Tree.frameId(context)]
                             : parent == Counterparts.end()
                                 ? NewNames[Tree.parent(context)]
                                 : NewNames[parent->second]);
      if (to) {
        Moves.push_back({context, to, renamed});
        pairSubtrees(context, to);
      }
    }
    return {std::move(Moves), {Counterparts.begin(), Counterparts.end()}};
  }

private:
  bool isFunction(ContextId context) const {
    return Tree.frame(context).kind == FrameKind::Function;
  }
  bool isCode(ContextId context) const {
    return isFunction(context) || Tree.frame(context).isScope();
  }

  /// Tells a context from its siblings, whatever its function is called.
  std::uint64_t keyOf(ContextId context) const {
    const Frame &frame = Tree.frame(context);
    if (!frame.isScope())
      return Tree.frameId(context).index;
    return hashTuple(std::tuple(frame.name, frame.nest,
                                frame.nest.empty() ? frame.line : 0));
  }

  /// Returns a hash of what lies below a context, which is zero for a leaf.
  std::uint64_t shapeOf(ContextId context) const {
    auto shape = Shapes.find(context);
    return shape == Shapes.end() ? 0 : shape->second;
  }

  double distance(ContextId from, ContextId to) const {
    double before = Weight[from].before, after = Weight[to].after;
    return before == after ? 0
                           : std::abs(after - before) /
                                 std::max(std::abs(before), std::abs(after));
  }

  bool isSameWork(ContextId from, ContextId to) const {
    std::uint64_t old = shapeOf(from), now = shapeOf(to);
    if (old != 0 && old == now)
      return true;
    if (Tree.frameId(from) != Tree.frameId(to))
      return old == now && distance(from, to) == 0 &&
             baseNameOf(from) == baseNameOf(to);
    return distance(from, to) <= (old != 0 && now != 0 ? Tolerance : 0);
  }

  std::string_view baseNameOf(ContextId context) const {
    return baseName(Tree.frame(context).file);
  }

  /// Finds the candidate that is most likely the same work as `from`, and
  /// removes it from `candidates`.
  ContextId bestMatch(ContextId from, std::vector<ContextId> &candidates) {
    ContextId *best = nullptr;
    for (ContextId &to :
         std::span(candidates)
             .first(std::min(candidates.size(), MostCandidates)))
      if (!Claimed.contains(to) && isSameWork(from, to) &&
          (!best || distance(from, to) < distance(from, *best)))
        best = &to;
    if (!best)
      return {};
    ContextId match = std::exchange(*best, candidates.back());
    candidates.pop_back();
    return match;
  }

  void pairSubtrees(ContextId oldTop, ContextId newTop) {
    for (std::vector pending{std::pair(oldTop, newTop)}; !pending.empty();) {
      auto [from, to] = pending.back();
      pending.pop_back();
      Counterparts.emplace(from, to);
      Claimed.insert(to);
      std::map<std::uint64_t, ContextId> children;
      for (ContextId child : Children(Tree, to))
        if (!Claimed.contains(child))
          children.emplace(keyOf(child), child);
      for (ContextId child : Children(Tree, from))
        if (auto match = children.find(keyOf(child)); match != children.end())
          pending.emplace_back(child, match->second);
    }
  }

  const Profile &Tree;
  const Column<ContextId, Presence> &Presences;
  const Column<ContextId, Delta> &Weight;
  Column<FrameId, char> InBefore, InAfter;
  /// A hash of what lies below each new or removed context.
  std::map<ContextId, std::uint64_t> Shapes;
  /// The new contexts. Those of functions that the old profile has too are
  /// listed by their frame, and the others by their parent.
  std::map<FrameId, std::vector<ContextId>> NewByFrame;
  std::map<ContextId, std::vector<ContextId>> NewNames;
  std::map<ContextId, ContextId> Counterparts;
  std::set<ContextId> Claimed;
  std::vector<Move> Moves;
};

} // namespace

FoundMoves findMoves(const Profile &tree,
                     const Column<ContextId, Presence> &presence,
                     const Column<ContextId, Delta> &weight) {
  return MoveFinder(tree, presence, weight).find();
}

} // namespace bough
