#ifndef BOUGH_PROFILE_H
#define BOUGH_PROFILE_H

#include "bough/Error.h"
#include "bough/Id.h"
#include "bough/Metadata.h"
#include "bough/Metrics.h"

#include <memory>
#include <span>
#include <string>
#include <string_view>

#pragma GCC visibility push(default)
namespace bough {

using ContextId = Id<struct ContextTag>;
using FrameId = Id<struct FrameTag>;
using LocationId = Id<struct LocationTag>;
using MetricId = Id<struct MetricTag>;
using ThreadId = Id<struct ThreadTag>;

using Value = std::int64_t;

/// The empty chain, above the outermost frames. It has no frame, no parent and
/// no values of its own.
inline constexpr ContextId Root{0};

enum class FrameKind : std::uint8_t {
  Function,
  Loop,
  Region,      ///< A stretch of a function that the user has named.
  Library,     ///< All of an uninstrumented module, such as `[libc.so.6]`.
  Placeholder, ///< Stands for no code, such as `[unattributed]`.
};

/// One link of a calling context.
///
/// Within a profile, a frame is identified by its kind, name, owner and nest. A
/// local frame is also identified by its file or, lacking that, its module. A
/// loop without a nest is also identified by its file and line. The other
/// fields only describe a frame.
struct Frame {
  FrameKind kind = FrameKind::Function;
  /// The name as the source spells it, which for C++ is mangled. A loop needs
  /// none.
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::string module;
  bool system = false; ///< Defined in a system header.
  bool local = false;  ///< Another file may have its own of this name.
  /// The function that a loop or region is written in.
  FrameId owner;
  /// A loop's place among its owner's loops: "2.1" is the first in the second.
  std::string nest;

  /// Whether this is a part of a function, and so is not called.
  bool isScope() const {
    return kind == FrameKind::Loop || kind == FrameKind::Region;
  }

  /// Whether this is a function in code that is not instrumented.
  bool isLibraryFunction() const {
    return kind == FrameKind::Function && system && file.empty();
  }

  bool operator==(const Frame &) const = default;
};

/// A place in the code. What is not known is empty or zero.
struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::string symbol; ///< The machine function, which others are inlined into.
  std::string module;
  std::uint64_t address = 0; ///< As in the module's file.

  friend auto operator<=>(const Location &, const Location &) = default;
};

/// The part of a context's self value that arose at one location.
struct LocatedValue {
  ContextId context;
  LocationId location;
  MetricId metric;
  Value value = 0;

  friend auto operator<=>(const LocatedValue &, const LocatedValue &) = default;
};

/// A call that the tree does not show.
///
/// In a tree, it is a call that recursion has folded: `value` of the callee's
/// calls came from `caller` and not from the callee's parent. In a profile
/// without contexts, cross calls are the edges of the call graph, with their
/// calls and inclusive costs.
struct CrossCall {
  ContextId caller;
  ContextId callee;
  MetricId metric;
  Value value = 0;

  friend auto operator<=>(const CrossCall &, const CrossCall &) = default;
};

/// The user's own data on a context, or on the edge to it from `caller`.
///
/// What a context holds under one name is a bag of weighted byte strings. When
/// contexts are summed so are their bags: equal bytes add their weights, and
/// others stay side by side. A histogram, whose bytes name a bucket, thus keeps
/// its size, and no tool has to understand the data in order to carry it.
/// Names that begin with "bough." or "sharing." are the library's own, and have
/// rules of their own.
struct Attachment {
  ContextId context;
  ContextId caller; ///< None for data on the context itself.
  std::string name;
  std::string bytes;
  Value weight = 1;

  friend auto operator<=>(const Attachment &, const Attachment &) = default;
};

namespace detail {
/// The storage of a Profile. Not part of the interface.
struct Tables {
  Column<FrameId, Frame> frames;
  Column<MetricId, Metric> metrics;
  Column<ThreadId, Thread> threads;
  Column<LocationId, Location> locations;

  Column<ContextId, ContextId> parent;
  Column<ContextId, ContextId> subtreeEnd;
  Column<ContextId, FrameId> frame;
  Column<ContextId, ThreadId> thread; ///< Empty if there are no threads.
  Column<MetricId, Column<ContextId, Value>> self;

  std::vector<CrossCall> crossCalls;
  std::vector<LocatedValue> locatedValues;
  std::vector<Attachment> attachments;
  bool hasContexts = true;
  /// If this is left empty, the metrics get their usual descriptions.
  Column<MetricId, MetricDescription> descriptions;

  bool operator==(const Tables &) const = default;
};
} // namespace detail

/// A calling context tree, with a self value for each context and metric.
///
/// Apart from its metadata a profile never changes, so copies are cheap and any
/// number of threads may read one. Contexts are numbered in pre-order: a
/// forward loop walks the tree top-down, a backward loop bottom-up, and a
/// subtree is a range of ids. Every table is sorted by content, so the order in
/// which a profile was built leaves no trace. The magnitudes of each metric's
/// values have a sum that fits a Value, so no sum over contexts can overflow.
///
/// Each thread has contexts of its own; see sumThreads() for the whole tree.
class Profile {
public:
  /// Makes a profile with nothing but Root. Use a Builder to make others.
  Profile();
  /// For the library's own use. Throws unless `tables` keep the promises above.
  Profile(detail::Tables tables, Metadata metadata);

  const Column<FrameId, Frame> &frames() const { return Data->frames; }
  const Column<MetricId, Metric> &metrics() const { return Data->metrics; }
  const Column<ThreadId, Thread> &threads() const { return Data->threads; }
  const Column<LocationId, Location> &locations() const {
    return Data->locations;
  }
  const Metadata &metadata() const { return Meta; }
  Metadata &metadata() { return Meta; }

  /// False if the source held only a call graph. Then each function is a child
  /// of Root, and crossCalls() are the edges.
  bool hasContexts() const { return Data->hasContexts; }
  /// Throws, with a message that names `purpose`, unless hasContexts().
  void requireContexts(std::string_view purpose) const;

  /// The number of contexts, including Root. It is the size of a column.
  std::size_t size() const { return Data->parent.size(); }
  /// All contexts but Root, parents before children.
  IdRange<ContextId> contexts() const { return {1, size()}; }
  /// All contexts but Root, children before parents.
  IdRange<ContextId, -1> contextsBottomUp() const { return {size() - 1, 0}; }

  ContextId parent(ContextId context) const { return Data->parent[context]; }
  /// The first id after `context` that does not descend from it.
  ContextId subtreeEnd(ContextId context) const {
    return Data->subtreeEnd[context];
  }
  FrameId frameId(ContextId context) const { return Data->frame[context]; }
  const Frame &frame(ContextId context) const {
    return frames()[frameId(context)];
  }
  /// Returns the thread of a context, or none if it belongs to no thread in
  /// particular.
  ThreadId thread(ContextId context) const {
    return Data->thread.empty() ? ThreadId() : Data->thread[context];
  }

  /// Looks a metric up by its name. Returns none if there is no such metric.
  MetricId findMetric(std::string_view name) const;
  /// Like findMetric(), but throws if there is no such metric. The message says
  /// which metrics there are, and how to measure this one.
  MetricId metric(std::string_view name) const;
  const MetricDescription &description(MetricId metric) const {
    return Data->descriptions[metric];
  }
  /// The metric to show if the user names none. A metric whose values are all
  /// zero is chosen only if every metric is so. Returns none if there are no
  /// metrics.
  MetricId defaultMetric() const;

  /// The value of each context itself, without those of its descendants.
  const Column<ContextId, Value> &self(MetricId metric) const {
    return Data->self[metric];
  }
  /// The work done in each context itself. This is self(), except that to reach
  /// a loop or region does not count as a call.
  Column<ContextId, Value> selfCost(MetricId metric) const;
  /// The sum of selfCost() over each context's subtree.
  Column<ContextId, Value> inclusive(MetricId metric) const;
  /// The sum of selfCost() over all contexts.
  Value total(MetricId metric) const;

  std::span<const CrossCall> crossCalls() const { return Data->crossCalls; }
  std::span<const LocatedValue> locatedValues() const {
    return Data->locatedValues;
  }
  std::span<const Attachment> attachments() const { return Data->attachments; }
  /// The data on one context and on the edges that lead to it.
  std::span<const Attachment> attachments(ContextId context) const;

  friend bool operator==(const Profile &, const Profile &);

private:
  std::shared_ptr<const detail::Tables> Data;
  Metadata Meta;
};

} // namespace bough
#pragma GCC visibility pop

#endif
