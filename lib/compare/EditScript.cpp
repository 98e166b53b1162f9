// The edit distance of ordered trees, by the algorithm of Zhang and Shasha,
// "Simple fast algorithms for the editing distance between trees and related
// problems", SIAM J. Comput. 18(6), 1989.
//
// The paper numbers nodes in post-order and takes forests apart from the right.
// Here they are in pre-order: a forest is a range of numbers, and loses its
// first root at each step.

#include "compare/EditScript.h"

#include "bough/Traversal.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {
namespace {

/// Two tables have a cell for each pair of contexts, which at this size takes
/// 400 MB.
constexpr std::size_t MostContexts = 10'000;
/// Trees that are both deep and bushy fill those cells many times over. No two
/// trees of 1,000 contexts reach this limit.
constexpr double MostSteps = 5e10;

using Distance = std::uint16_t;
static_assert(2 * (MostContexts + 2) <= UINT16_MAX);

/// One side of a diff, numbered in pre-order from its root.
struct Tree {
  /// `absent` marks the contexts that only the other side has. A `mirrored`
  /// tree has its siblings in reverse.
  Tree(const Diff &diff, Presence absent, bool mirrored);

  std::size_t size() const { return context.size(); }
  /// The sum of the key roots' sizes, of which the running time is a multiple.
  double work() const;

  std::vector<ContextId> context;
  std::vector<FrameId> label;
  /// The number after each node's last descendant.
  std::vector<std::uint32_t> end;
  /// The nodes that do not end with their parent, children first. The table for
  /// one of these also solves the subtrees that end with it.
  std::vector<std::uint32_t> keyRoots;
};

Tree::Tree(const Diff &diff, Presence absent, bool mirrored) {
  std::vector<std::uint32_t> parent;
  std::vector<std::pair<ContextId, std::uint32_t>> pending{{Root, 0}};
  while (!pending.empty()) {
    auto [next, above] = pending.back();
    pending.pop_back();
    std::size_t siblings = pending.size();
    for (ContextId child : Children(diff.tree(), next))
      if (diff.presence(child) != absent)
        pending.emplace_back(child, size());
    if (!mirrored)
      std::reverse(pending.begin() + siblings, pending.end());
    context.push_back(next);
    label.push_back(diff.tree().frameId(next));
    parent.push_back(above);
    end.push_back(size());
  }
  // Going backwards, a parent's last child is the first to be met.
  for (std::uint32_t node = size() - 1; node > 0; --node)
    if (end[node] < end[parent[node]])
      keyRoots.push_back(node);
    else
      end[parent[node]] = end[node];
  keyRoots.push_back(0);
}

double Tree::work() const {
  double sum = 0;
  for (std::uint32_t root : keyRoots)
    sum += end[root] - root + 1;
  return sum;
}

class Solver {
public:
  Solver(const Tree &before, const Tree &after)
      : Old(before), New(after), Width(after.size() + 1),
        Subtrees(before.size() * Width), Forests((before.size() + 1) * Width) {}

  std::vector<ContextPair> solve() &&;

private:
  Distance &subtrees(std::size_t x, std::size_t y) {
    return Subtrees[x * Width + y];
  }
  Distance &forests(std::size_t x, std::size_t y) {
    return Forests[x * Width + y];
  }

  void fill(std::uint32_t oldRoot, std::uint32_t newRoot);
  void trace(std::uint32_t oldRoot, std::uint32_t newRoot);

  const Tree &Old, &New;
  std::size_t Width;
  /// The distance between the subtrees at two nodes.
  std::vector<Distance> Subtrees;
  /// The distance between what follows two nodes, themselves included, within
  /// the subtrees that were last given to fill().
  std::vector<Distance> Forests;
  /// Pairs of subtrees that go together, and are yet to be traced.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> Pending;
  /// The node of the later tree that each of the earlier becomes, or else 0.
  std::vector<std::uint32_t> Image = std::vector<std::uint32_t>(Old.size());
};

void Solver::fill(std::uint32_t oldRoot, std::uint32_t newRoot) {
  const std::uint32_t oldEnd = Old.end[oldRoot], newEnd = New.end[newRoot];
  for (std::uint32_t y = newRoot; y <= newEnd; ++y)
    forests(oldEnd, y) = newEnd - y;
  for (std::uint32_t x = oldEnd; x-- > oldRoot;) {
    int best = forests(x, newEnd) = oldEnd - x;
    for (std::uint32_t y = newEnd; y-- > newRoot;) {
      bool areTrees = Old.end[x] == oldEnd && New.end[y] == newEnd;
      int paired = areTrees
                       ? forests(x + 1, y + 1) + (Old.label[x] != New.label[y])
                       : forests(Old.end[x], New.end[y]) + subtrees(x, y);
      best = std::min(best + 1, std::min(forests(x + 1, y) + 1, paired));
      forests(x, y) = best;
      if (areTrees)
        subtrees(x, y) = best;
    }
  }
}

/// Follows a cheapest way through the table of two subtrees.
void Solver::trace(std::uint32_t oldRoot, std::uint32_t newRoot) {
  fill(oldRoot, newRoot);
  const std::uint32_t oldEnd = Old.end[oldRoot], newEnd = New.end[newRoot];
  for (std::uint32_t x = oldRoot, y = newRoot; x < oldEnd && y < newEnd;) {
    // Of equal ways, one that renames nothing is the easier to read.
    bool areAlike = Old.label[x] == New.label[y];
    bool areTrees = Old.end[x] == oldEnd && New.end[y] == newEnd;
    if (!(areTrees && areAlike) && forests(x, y) == forests(x + 1, y) + 1) {
      ++x;
    } else if (!(areTrees && areAlike) &&
               forests(x, y) == forests(x, y + 1) + 1) {
      ++y;
    } else if (areTrees) {
      Image[x++] = y++;
    } else {
      Pending.emplace_back(x, y);
      x = Old.end[x];
      y = New.end[y];
    }
  }
}

std::vector<ContextPair> Solver::solve() && {
  for (std::uint32_t oldRoot : Old.keyRoots)
    for (std::uint32_t newRoot : New.keyRoots)
      fill(oldRoot, newRoot);
  for (Pending = {{0, 0}}; !Pending.empty();) {
    auto [oldRoot, newRoot] = Pending.back();
    Pending.pop_back();
    trace(oldRoot, newRoot);
  }

  std::vector<ContextPair> script;
  std::vector<char> isImage(New.size());
  for (std::uint32_t x = 1; x < Old.size(); ++x) {
    std::uint32_t y = Image[x];
    isImage[y] = true;
    if (y == 0)
      script.emplace_back(Old.context[x], ContextId());
    else if (Old.label[x] != New.label[y])
      script.emplace_back(Old.context[x], New.context[y]);
  }
  for (std::uint32_t y = 1; y < New.size(); ++y)
    if (!isImage[y])
      script.emplace_back(ContextId(), New.context[y]);
  std::ranges::stable_sort(script, {}, [](ContextPair edit) {
    return edit.first ? edit.first : edit.second;
  });
  return script;
}

/// Both sides of a diff, as they are or both mirrored. Their distance is the
/// same either way, but the time to find it can differ by orders of magnitude.
struct Problem {
  Problem(const Diff &diff, bool mirrored)
      : before(diff, Presence::New, mirrored),
        after(diff, Presence::Removed, mirrored) {}

  double steps() const { return before.work() * after.work(); }

  Tree before, after;
};

} // namespace

std::vector<ContextPair> editScript(const Diff &diff) {
  diff.tree().requireContexts("an edit script");
  constexpr const char *remedy =
      "select a part with --focus or --depth, or shrink the profiles with "
      "`bough prune`";
  const Problem plain(diff, /*mirrored=*/false), mirrored(diff, true);
  const Problem &easier = plain.steps() <= mirrored.steps() ? plain : mirrored;
  const auto &[before, after] = easier;
  if (std::size_t most = std::max(before.size(), after.size()) - 1;
      most > MostContexts)
    throw Error(fmt::format(
        "an edit script is for trees of up to {} contexts, and one has {}; {}",
        grouped(MostContexts), grouped(most), remedy));
  if (easier.steps() > MostSteps)
    throw Error(fmt::format("the trees branch at too many levels for an edit "
                            "script to be found in minutes; {}",
                            remedy));
  return Solver(before, after).solve();
}

} // namespace bough
