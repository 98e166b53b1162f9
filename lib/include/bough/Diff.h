#ifndef BOUGH_DIFF_H
#define BOUGH_DIFF_H

#include "bough/Profile.h"

#include <functional>

namespace bough::detail {
struct DiffFigures;
} // namespace bough::detail

#pragma GCC visibility push(default)
namespace bough {

/// Puts profiles of different builds on one tree, the union of theirs, so that
/// a ContextId or FrameId means the same in each result. Frames are described
/// as in the first profile that has them. Threads are summed; locations and
/// attachments are left out.
///
/// A function is matched by its name and, if it is local, by its source file. A
/// loop is matched by its place in its function or, where the function's loops
/// have been rearranged, by what it calls and how often it repeats. Folders,
/// the numbers of lambdas and a compiler's suffixes play no part.
std::vector<Profile> align(std::span<const Profile> profiles);

/// One figure, before and after. If a side has repeated runs, its figure is
/// their mean.
struct Delta {
  Value before = 0;
  Value after = 0;
  /// The greatest change that chance can explain, through sampling or through
  /// the variation among repeated runs.
  double noise = 0;

  /// Returns `after - before`, clamped so that it cannot overflow.
  Value change() const;
  /// Returns change() as a share of `before`. It is infinite for something new.
  double relativeChange() const;
  /// Whether the change is greater than the noise.
  bool isSignificant() const;
};

/// Which sides of a comparison have a context, function or edge.
enum class Presence : std::uint8_t { Both, New, Removed };

/// A subtree that stands elsewhere, or whose root has another name.
struct Move {
  ContextId from, to;
  bool renamed = false;
};

/// A context whose change explains that of its ancestors.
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
/// If all runs of a profile have the same command and parameters, they are
/// taken as repeats of one run and averaged. Otherwise they are summed.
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

  /// The self and inclusive values of each context of tree().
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

  /// Whether both profiles have the metric.
  bool hasMetric(std::string_view name) const;
  /// The metric to compare if the user names none. It is `cost` if both
  /// profiles have that, and otherwise their own default.
  const Metric &defaultMetric() const { return Common.front(); }

  Presence presence(ContextId context) const { return Presences[context]; }
  std::span<const Move> moves() const { return Moves; }

  // Those of the following that take a Measure, or the name of a metric, throw
  // unless both profiles have that metric.

  /// Returns the description of a metric, reduced to what holds on both sides.
  MetricDescription description(std::string_view metric) const;
  Delta total(const Measure &measure) const;
  /// Compares each context. With `followMoves`, a subtree that moved is counted
  /// at its new place on both sides.
  Contexts contexts(const Measure &measure, bool followMoves = false) const;
  /// Compares a count, such as calls or iterations, for each context. A subtree
  /// that moved is counted at its new place on both sides. The result is all
  /// zero unless both profiles have `metric`.
  Column<ContextId, Delta> counts(const Metric &metric) const;
  /// Compares each function, with its loops, over all its contexts.
  std::vector<Function> functions(const Measure &measure) const;
  /// Compares each edge that the call graph of either side has.
  std::vector<Edge> edges(const Measure &measure) const;

  struct Causes {
    /// Sorted by the size of their change, the greatest first.
    std::vector<Cause> greatest;
    /// How many causes there are, including those beyond the limit.
    std::size_t count = 0;
  };
  /// Finds the significant changes, and names each once, at the context where
  /// it arises.
  Causes causes(const Measure &measure, std::size_t limit = SIZE_MAX) const;

private:
  friend detail::DiffFigures;

  struct Side {
    /// A profile for each repeat if the repeats can be told apart, and
    /// otherwise one for their sum.
    std::vector<Profile> runs;
    std::size_t repeats = 1;
    Metadata metadata;
  };
  /// Computes a column of figures from one run.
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
