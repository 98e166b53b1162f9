#include "bough/views/Locks.h"

#include "sidedata/Locks.h"
#include "views/Asking.h"
#include "views/Cycles.h"
#include "views/Json.h"

#include <cstdlib>

namespace bough::views {
namespace {

using Contention = Locks::Contention;
using Blocked = Locks::Blocked;

std::vector<Contention> findContention(side::Attached all) {
  std::map<std::pair<std::string, std::string>, Contention> found;
  auto rowOf = [&](const side::Awaited &it) -> Contention & {
    return found
        .try_emplace({it.kind, it.object}, Contention{it.kind, it.object})
        .first->second;
  };
  for (const auto &[context, awaited, waits] : side::read<side::WaitCount>(all))
    rowOf(awaited).waits += waits;
  for (const auto &[context, awaited, nanos] :
       side::read<side::WaitTime>(all)) {
    Contention &row = rowOf(awaited);
    row.nanos += nanos;
    row.contexts.emplace_back(context, nanos);
  }

  std::vector<Contention> rows;
  for (auto &[key, row] : found) {
    std::ranges::stable_sort(row.contexts, std::greater(),
                             &std::pair<ContextId, Value>::second);
    if (!row.contexts.empty())
      rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, std::greater(), &Contention::nanos);
  return rows;
}

std::vector<std::vector<Locks::Step>> findOrderCycles(side::Attached all) {
  struct Edge {
    Locks::Step step;
    std::string gate;
  };
  using Lock = std::pair<Value, std::string>;
  CycleFinder<Lock, Edge> graph;
  for (const auto &[context, order, times] : side::read<side::LockOrder>(all)) {
    const Lock held{order.process, order.held},
        wanted{order.process, order.wanted};
    const Edge edge{{order.held, order.wanted, context}, order.gate};
    if (Edge *known = graph.find(held, wanted);
        known && !known->gate.empty() && known->gate != edge.gate)
      *known = {edge.step, ""};
    graph.add(held, wanted, edge);
  }

  std::vector<std::vector<Locks::Step>> cycles;
  // Several processes may have the same cycle.
  std::set<std::vector<std::string>> seen;
  for (const std::vector<Edge> &cycle : graph.cycles()) {
    const std::string &gate = cycle.front().gate;
    if (!gate.empty() && std::ranges::all_of(cycle, [&](const Edge &edge) {
          return edge.gate == gate;
        }))
      continue;
    std::vector<Locks::Step> steps;
    std::vector<std::string> locks;
    for (const Edge &edge : cycle) {
      steps.push_back(edge.step);
      locks.push_back(edge.step.held);
    }
    if (seen.insert(locks).second)
      cycles.push_back(std::move(steps));
  }
  return cycles;
}

void findWaiting(side::Attached all, Locks &view) {
  std::map<std::pair<Value, std::string>, std::vector<side::Row<side::Holding>>>
      holders;
  for (const auto &row : side::read<side::Holding>(all))
    holders[{row.data.process, row.data.object}].push_back(row);

  using Thread = std::pair<Value, Value>;
  CycleFinder<Thread, Blocked> graph;
  std::map<Thread, Blocked> waiting;
  for (const auto &[context, use, weight] : side::read<side::Awaiting>(all)) {
    Blocked blocked{use.process, use.thread, use.kind, use.object, context};
    blocked.nanos = use.nanos;
    const Thread self{use.process, use.thread};
    if (use.kind == "join" &&
        (blocked.holder = std::strtoll(use.object.c_str(), nullptr, 10)))
      graph.add(self, {use.process, blocked.holder}, blocked);
    for (const auto &holder : holders[{use.process, use.object}]) {
      if (holder.data.kind == "read lock" && use.kind == "read lock")
        continue;
      blocked.holder = holder.data.thread;
      blocked.holderContext = holder.context;
      graph.add(self, {use.process, blocked.holder}, blocked);
    }
    waiting[self] = blocked;
  }

  view.deadlocks = graph.cycles();
  for (const std::vector<Blocked> &cycle : view.deadlocks)
    for (const Blocked &blocked : cycle)
      waiting.erase({blocked.process, blocked.thread});
  for (const auto &[thread, blocked] : waiting)
    view.waiting.push_back(blocked);
}

void writeBlocked(Json &json, const Blocked &blocked) {
  json.field("pid", blocked.process);
  json.field("tid", blocked.thread);
  json.field("kind", blocked.kind);
  json.field("object", blocked.object);
  json.path(blocked.context);
  if (blocked.nanos)
    json.field("waited", blocked.nanos);
  if (blocked.holder)
    json.field("holder", blocked.holder);
  if (blocked.holderContext)
    json.path(blocked.holderContext, "holder_path");
}

} // namespace

Locks locks(const Profile &profile, const Selection &selection) {
  Locks view{select(profile, selection, {&metrics::Waited})};
  side::Attached all = view.profile.attachments();
  view.contention = findContention(all);
  view.cycles = findOrderCycles(all);
  findWaiting(all, view);

  // Warn if the filters have broken a cycle, which would otherwise look
  // harmless.
  Locks whole;
  findWaiting(profile.attachments(), whole);
  if (whole.deadlocks.size() > view.deadlocks.size() ||
      findOrderCycles(profile.attachments()).size() > view.cycles.size())
    view.profile.metadata().warnings.insert(
        "the filters leave out a part of a deadlock, or of locks taken in "
        "conflicting orders");
  return view;
}

void writeJson(std::ostream &out, const Locks &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("locks", view.contention, [&](const Contention &row) {
      json.field("kind", row.kind);
      json.field("object", row.object);
      json.field("waits", row.waits);
      json.field("waited", row.nanos);
      json.objects("contexts", row.contexts, [&](const auto &context) {
        json.path(context.first);
        json.field("waited", context.second);
      });
    });
    json.objects("cycles", view.cycles,
                 [&](const std::vector<Locks::Step> &cycle) {
                   json.objects("steps", cycle, [&](const Locks::Step &step) {
                     json.field("held", step.held);
                     json.field("wanted", step.wanted);
                     json.path(step.context);
                   });
                 });
    const auto describe = [&](const Blocked &blocked) {
      writeBlocked(json, blocked);
    };
    json.objects("deadlocks", view.deadlocks,
                 [&](const std::vector<Blocked> &deadlock) {
                   json.objects("threads", deadlock, describe);
                 });
    json.objects("waiting", view.waiting, describe);
  });
}

} // namespace bough::views
