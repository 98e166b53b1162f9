#include "model/Canonical.h"
#include "model/Checked.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {
namespace {

using detail::Tables;

void require(bool condition, const char *fault) {
  if (!condition)
    throwCorrupt(fault);
}

template <typename IdType, typename T>
bool holds(const Column<IdType, T> &table, IdType id) {
  return id.index < table.size();
}

void addMagnitude(Value &sum, Value value, std::string_view what) {
  if (value == INT64_MIN)
    throwOverflow(what);
  addChecked(sum, value < 0 ? -value : value, what);
}

void validateFrames(const Tables &tables) {
  const Frame *previous = nullptr;
  for (const Frame &frame : tables.frames) {
    require(frame.kind <= FrameKind::Placeholder, "a frame has no known kind");
    require(frame.name.size() <= limits::NameBytes, "a name is too long");
    require(!frame.owner ||
                (frame.isScope() && holds(tables.frames, frame.owner) &&
                 !tables.frames[frame.owner].isScope()),
            "a frame's owner is not a function");
    require(!previous || identityOf(*previous) < identityOf(frame),
            "frames are out of order");
    previous = &frame;
  }
}

/// Contexts are in pre-order if each subtree, given its size, fits into its
/// parent's.
void findSubtreeEnds(Tables &tables) {
  std::size_t count = tables.parent.size();
  require(count > 0 && !tables.parent[Root], "there is no root");
  auto &end = tables.subtreeEnd;
  end.assign(count, ContextId(1));
  for (ContextId context : IdRange<ContextId, -1>(count - 1, 0)) {
    require(tables.parent[context] < context, "contexts are out of order");
    end[tables.parent[context]].index += end[context].index;
  }
  for (ContextId context : IdRange<ContextId>(1, count)) {
    end[context].index += context.index;
    require(end[context] <= end[tables.parent[context]],
            "contexts are out of order");
  }
}

void validateDepth(const Tables &tables) {
  if (tables.parent.size() <= limits::Depth)
    return;
  Column<ContextId, std::uint32_t> depth(tables.parent.size());
  for (ContextId context : IdRange<ContextId>(1, depth.size()))
    if (depth[context] = depth[tables.parent[context]] + 1;
        depth[context] > limits::Depth)
      throwTooDeep();
}

void validateContexts(const Tables &tables) {
  std::size_t count = tables.parent.size();
  bool threaded = !tables.threads.empty();
  require(tables.frame.size() == count &&
              tables.thread.size() == (threaded ? count : 0),
          "columns differ in length");
  auto threadOf = [&](ContextId context) {
    return threaded ? tables.thread[context] : ThreadId();
  };
  require(!tables.frame[Root] && !threadOf(Root), "the root is not empty");

  auto siblingKey = [&](ContextId context) {
    return std::uint64_t{threadOf(context).index} << 32 |
           tables.frame[context].index;
  };
  for (ContextId context : IdRange<ContextId>(1, count)) {
    ContextId parent = tables.parent[context];
    // Whether there is a next sibling cannot be predicted, so do not branch.
    ContextId next(
        std::min<std::size_t>(tables.subtreeEnd[context].index, count - 1));
    bool isLast = tables.subtreeEnd[context] == tables.subtreeEnd[parent];
    require(isLast >= (siblingKey(context) >= siblingKey(next)),
            "contexts are out of order");
    require(holds(tables.frames, tables.frame[context]),
            "a context has no frame");
    require(tables.hasContexts || parent == Root, "a call graph has contexts");
    ThreadId thread = threadOf(context);
    require(parent == Root ? !thread || holds(tables.threads, thread)
                           : thread == threadOf(parent),
            "a context has the wrong thread");
  }
}

void validateDescriptions(const Tables &tables) {
  using Description = MetricDescription;
  require(tables.descriptions.size() == tables.metrics.size(),
          "a metric has no description");
  for (const Description &it : tables.descriptions)
    require(it.accuracy <= Description::Accuracy::Sampled &&
                it.subject <= Description::Subject::Repetitions &&
                it.accumulation <= Description::Accumulation::Maximum &&
                it.notation > Description::Notation::ByUnit &&
                it.notation <= Description::Notation::Decimal,
            "a metric has no known description");
}

void validateValues(const Tables &tables) {
  require(tables.self.size() == tables.metrics.size(),
          "a metric has no values");
  for (MetricId metric : tables.metrics.ids()) {
    const std::string &name = tables.metrics[metric].name;
    require(metric.index == 0 ||
                tables.metrics[MetricId(metric.index - 1)].name < name,
            "metrics are out of order");
    require(tables.self[metric].size() == tables.parent.size() &&
                tables.self[metric][Root] == 0,
            "a metric's values do not fit the tree");
    Value sum = 0;
    for (Value value : tables.self[metric])
      addMagnitude(sum, value, name);
  }
}

void validateSideTables(const Tables &tables) {
  auto isContext = [&](ContextId context) {
    return context != Root && holds(tables.parent, context);
  };
  Column<MetricId, Value> crossing(tables.metrics.size());
  for (const CrossCall &call : tables.crossCalls) {
    require(holds(tables.parent, call.caller) && isContext(call.callee) &&
                holds(tables.metrics, call.metric),
            "a call names a missing context or metric");
    addMagnitude(crossing[call.metric], call.value,
                 tables.metrics[call.metric].name);
  }
  Column<MetricId, Value> located(tables.metrics.size());
  for (const LocatedValue &row : tables.locatedValues) {
    require(isContext(row.context) && holds(tables.locations, row.location) &&
                holds(tables.metrics, row.metric),
            "a value names a missing context, location or metric");
    addMagnitude(located[row.metric], row.value,
                 tables.metrics[row.metric].name);
  }
  Value weights = 0;
  for (const Attachment &attachment : tables.attachments) {
    addMagnitude(weights, attachment.weight, attachment.name);
    require(holds(tables.parent, attachment.context) &&
                (!attachment.caller || holds(tables.parent, attachment.caller)),
            "an attachment names a missing context");
  }
  require(std::is_sorted(tables.attachments.begin(), tables.attachments.end()),
          "attachments are out of order");
}

} // namespace

void throwOverflow(std::string_view what) {
  throw Error(fmt::format("the sum of {} overflows 64 bits", what));
}

void throwCorrupt(std::string_view fault) {
  throw Error(fmt::format("the profile is corrupt: {}", fault));
}

void throwTooDeep() {
  throw Error(fmt::format("the stack is deeper than the limit of {} frames",
                          limits::Depth));
}

void validate(Tables &tables) {
  validateFrames(tables);
  findSubtreeEnds(tables);
  validateDepth(tables);
  validateContexts(tables);
  validateDescriptions(tables);
  validateValues(tables);
  validateSideTables(tables);
}

} // namespace bough
