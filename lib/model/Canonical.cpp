#include "model/Canonical.h"

#include <algorithm>
#include <numeric>

namespace bough {
namespace {

using detail::Tables;

/// For each old id, the new one.
template <typename IdType>
using Renumbering = Column<IdType, IdType>;

template <typename IdType>
void renumber(IdType &id, const Renumbering<IdType> &newId) {
  if (id)
    id = newId[id];
}

template <typename IdType, typename T>
void permute(Column<IdType, T> &column, const Renumbering<IdType> &newId) {
  Column<IdType, T> permuted(column.size());
  for (IdType id : column.ids())
    permuted[newId[id]] = std::move(column[id]);
  column = std::move(permuted);
}

template <typename IdType, typename T>
Renumbering<IdType> sortRows(Column<IdType, T> &table) {
  std::vector<IdType> order(table.ids().begin(), table.ids().end());
  std::sort(order.begin(), order.end(), [&](IdType a, IdType b) {
    return std::tie(table[a], a) < std::tie(table[b], b);
  });
  Renumbering<IdType> newId(table.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    newId[order[rank]] = IdType(rank);
  permute(table, newId);
  return newId;
}

void sortFrames(Tables &tables) {
  Column<FrameId, char> used(tables.frames.size());
  for (FrameId frame : tables.frame)
    if (frame)
      used[frame] = true;
  for (FrameId frame : tables.frames.ids())
    if (FrameId owner = tables.frames[frame].owner; owner && used[frame])
      used[owner] = true;

  // An owned frame's place depends on its owner's, so owners go first.
  Column<FrameId, Frame> sorted;
  Renumbering<FrameId> newId(tables.frames.size());
  for (bool owned : {false, true}) {
    std::vector<FrameId> order;
    for (FrameId frame : tables.frames.ids())
      if (used[frame] && !newId[frame] &&
          bool(tables.frames[frame].owner) == owned) {
        renumber(tables.frames[frame].owner, newId);
        order.push_back(frame);
      }
    std::sort(order.begin(), order.end(), [&](FrameId a, FrameId b) {
      return identityOf(tables.frames[a]) < identityOf(tables.frames[b]);
    });
    for (FrameId frame : order)
      newId[frame] = sorted.append(std::move(tables.frames[frame]));
  }
  tables.frames = std::move(sorted);
  for (FrameId &frame : tables.frame)
    renumber(frame, newId);
}

void sortRunsAndThreads(Tables &tables, Metadata &metadata) {
  using RunId = Id<Run>;
  Column<RunId, Run> runs;
  runs.swap(metadata.runs);
  Renumbering<RunId> newRun = sortRows(runs);
  runs.swap(metadata.runs);
  for (Thread &thread : tables.threads)
    if (thread.run < newRun.size())
      thread.run = newRun[RunId(thread.run)].index;

  Renumbering<ThreadId> newThread = sortRows(tables.threads);
  for (ThreadId &thread : tables.thread)
    renumber(thread, newThread);
}

/// Numbers the contexts in pre-order, with siblings by thread and frame.
Renumbering<ContextId> preOrderNumbers(const Tables &tables) {
  std::size_t count = tables.parent.size();
  IdRange<ContextId, -1> bottomUp(count - 1, 0);

  // A counting sort by parent puts each context's children side by side.
  Column<ContextId, std::uint32_t> subtreeSize(count, 1), start(count + 1);
  for (ContextId context : bottomUp) {
    subtreeSize[tables.parent[context]] += subtreeSize[context];
    ++start[tables.parent[context]];
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<ContextId> children(count - 1);
  for (ContextId context : bottomUp)
    children[--start[tables.parent[context]]] = context;

  auto siblingOrder = [&](ContextId a, ContextId b) {
    if (!tables.thread.empty() && tables.thread[a] != tables.thread[b])
      return tables.thread[a] < tables.thread[b];
    return tables.frame[a] < tables.frame[b];
  };
  Renumbering<ContextId> newId(count, Root);
  for (ContextId parent : tables.parent.ids()) {
    std::span siblings(children.begin() + start[parent],
                       children.begin() + start[ContextId(parent.index + 1)]);
    std::sort(siblings.begin(), siblings.end(), siblingOrder);
    std::uint32_t next = newId[parent].index + 1;
    for (ContextId child : siblings) {
      newId[child] = ContextId(next);
      next += subtreeSize[child];
    }
  }
  return newId;
}

} // namespace

void canonicalize(Tables &tables, Metadata &metadata) {
  sortFrames(tables);
  sortRunsAndThreads(tables, metadata);
  Renumbering<LocationId> newLocation = sortRows(tables.locations);
  Renumbering<MetricId> newMetric = sortRows(tables.metrics);
  permute(tables.self, newMetric);
  permute(tables.descriptions, newMetric);

  Renumbering<ContextId> newContext = preOrderNumbers(tables);
  for (ContextId &parent : tables.parent)
    renumber(parent, newContext);
  permute(tables.parent, newContext);
  permute(tables.frame, newContext);
  permute(tables.thread, newContext);
  for (auto &column : tables.self)
    permute(column, newContext);

  for (CrossCall &call : tables.crossCalls) {
    renumber(call.caller, newContext);
    renumber(call.callee, newContext);
    renumber(call.metric, newMetric);
  }
  for (LocatedValue &located : tables.locatedValues) {
    renumber(located.context, newContext);
    renumber(located.location, newLocation);
    renumber(located.metric, newMetric);
  }
  for (Attachment &attachment : tables.attachments) {
    renumber(attachment.context, newContext);
    renumber(attachment.caller, newContext);
  }
  std::sort(tables.crossCalls.begin(), tables.crossCalls.end());
  std::sort(tables.locatedValues.begin(), tables.locatedValues.end());
  std::sort(tables.attachments.begin(), tables.attachments.end());
}

} // namespace bough
