#ifndef BOUGH_DIFF_H
#define BOUGH_DIFF_H

#include "bough/Profile.h"

#include <functional>

#pragma GCC visibility push(default)
namespace bough {

/// Puts profiles of different builds on one tree, the union of theirs, so that
/// a ContextId or FrameId means the same in each result. Frames are described
/// as in the first profile that has them. Threads are summed; locations and
/// attachments are left out.
///
/// A function is matched by its name, and by its source file if it is local; a
/// loop by its place in its function or, where the function's loops have been
/// rearranged, by what it calls and how often it repeats. Folders, the numbers
/// of lambdas and a compiler's suffixes play no part.
std::vector<Profile> align(std::span<const Profile> profiles);

/// One figure on both sides. For repeated runs it is their mean.
struct Delta {
  Value before = 0;
  Value after = 0;
  /// The greatest change that sampling or the spread of the runs explains.
  double noise = 0;

  Value change() const;
  /// change() over `before`; infinite for something new.
  double relativeChange() const;
  bool isSignificant() const;
};

enum class Presence : std::uint8_t { Both, New, Removed };

/// A subtree that stands elsewhere, or whose root has another name.
struct Move {
  ContextId from, to;
  bool renamed = false;
};

/// A place that explains a change, and with it that of its ancestors.
struct Cause {
  enum class Kind : std::uint8_t {
    Self,     ///< The context's own cost changed.
    Executed, ///< It ran more or less often, and its subtree followed.
    Spread,   ///< No one part of its subtree stands out.
    New,
    Removed,
  };

  ContextId context;
  Kind kind = Kind::Self;
  /// Self values for Kind::Self, and otherwise inclusive ones.
  Delta delta;
};

/// The difference between two profiles, in time linear in their size.
///
/// A profile whose runs all have one command and the same parameters is taken
/// as repeats of one run. Other runs are summed.
class Diff {
public:
  /// Throws if the profiles have no metric in common.
  Diff(const Profile &before, const Profile &after);

  /// What to compare.
  struct Measure {
    std::string metric;
    /// Scales the earlier profile to the total of the later one.
    bool normalize = false;
  };

  struct Contexts {
    Column<ContextId, Delta> self, inclusive;
  };

  struct Function {
    FrameId frame;
    Presence presence = Presence::Both;
    Delta self, inclusive, calls;
  };

  struct Edge {
    FrameId caller, callee;
    Presence presence = Presence::Both;
    Delta cost, calls;
  };

  /// The union of both trees, which all ids refer to.
  const Profile &tree() const { return After.runs.front(); }
  const Metadata &before() const { return Before.metadata; }
  const Metadata &after() const { return After.metadata; }

  /// Whether both profiles have it.
  bool hasMetric(std::string_view name) const;
  /// `cost` if both have it, and otherwise their own default.
  const Metric &defaultMetric() const { return Common.front(); }

  Presence presence(ContextId context) const { return Presences[context]; }
  std::span<const Move> moves() const { return Moves; }

  // These throw unless both profiles have the metric.

  /// What holds for a metric on both sides.
  MetricDescription description(std::string_view metric) const;
  Delta total(const Measure &measure) const;
  /// With `followMoves`, what moved is counted at its new place on both sides.
  Contexts contexts(const Measure &measure, bool followMoves = false) const;
  /// For each group of contexts, the sum of their inclusive values. No context
  /// of a group may lie below another of it.
  std::vector<Delta> sums(const Measure &measure,
                          std::span<const std::vector<ContextId>> groups) const;
  /// How often each context was called or, if a loop, iterated or reached,
  /// following moves. All zero unless both profiles have `metric`.
  Column<ContextId, Delta> counts(const Metric &metric) const;
  /// Those of each context's calls that recursion has folded into it, following
  /// moves.
  Column<ContextId, Delta> recursiveCalls() const;
  std::vector<Function> functions(const Measure &measure) const;
  std::vector<Edge> edges(const Measure &measure) const;

  struct Causes {
    std::vector<Cause> greatest; ///< By the size of their change.
    std::size_t count = 0;       ///< With those beyond the limit.
  };
  /// The significant changes, each named once, where it arises.
  Causes causes(const Measure &measure, std::size_t limit = SIZE_MAX) const;

private:
  struct Side {
    /// One for each repeat where they can be told apart, or else their sum.
    std::vector<Profile> runs;
    std::size_t repeats = 1;
    Metadata metadata;
  };
  /// A column of figures from one run.
  using Figures = std::function<std::vector<Value>(const Profile &, MetricId)>;

  /// Throws unless both profiles have the metric.
  [[gnu::visibility("hidden")]] const Metric &
  common(std::string_view name) const;
  [[gnu::visibility("hidden")]] std::vector<Delta>
  compare(const Measure &measure, const Figures &figures) const;
  [[gnu::visibility("hidden")]] void
  carryAlong(Column<ContextId, Value> &self) const;

  Side Before, After;
  std::vector<Metric> Common; ///< The default comes first.
  Column<ContextId, Presence> Presences;
  std::vector<Move> Moves;
  /// Each context within a Move, and its counterpart.
  std::vector<std::pair<ContextId, ContextId>> Carried;
};

} // namespace bough
#pragma GCC visibility pop

#endif
