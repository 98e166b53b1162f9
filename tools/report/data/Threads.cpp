#include "Threads.h"

#include "FrameTable.h"
#include "Ranking.h"
#include "bough/Builder.h"
#include "bough/views/Locks.h"
#include "bough/views/Threads.h"

#include <fmt/format.h>

namespace bough::report {
namespace {

using views::Locks;

constexpr std::size_t MostLives = 1000;
/// How many threads and contexts are listed for one object.
constexpr std::size_t MostWaiters = 64;

/// Copies the stacks of each thread under the context that `baseOf(builder,
/// thread)` returns, or leaves them out if that is none.
template <typename BaseOf>
Profile copyThreads(const Profile &profile, BaseOf baseOf) {
  Builder builder;
  builder.metadata() = profile.metadata();
  if (!profile.hasContexts())
    builder.setGraphOnly();
  // Metrics and frames keep their ids, as they are added in order.
  for (MetricId metric : profile.metrics().ids())
    builder.describe(builder.metric(profile.metrics()[metric]),
                     profile.description(metric));
  for (const Frame &frame : profile.frames())
    builder.frame(frame);

  Column<ContextId, ContextId> copies(profile.size());
  copies[Root] = Root;
  for (ContextId context : profile.contexts()) {
    const ContextId parent = profile.parent(context) == Root
                                 ? baseOf(builder, profile.thread(context))
                                 : copies[profile.parent(context)];
    if (!parent)
      continue;
    copies[context] = builder.child(parent, profile.frameId(context));
    for (MetricId metric : profile.metrics().ids())
      builder.add(copies[context], metric, profile.self(metric)[context]);
  }
  for (const auto &[caller, callee, metric, value] : profile.crossCalls())
    if (copies[caller] && copies[callee])
      builder.addCrossCall(copies[caller], copies[callee], metric, value);
  for (const auto &[context, caller, name, bytes, weight] :
       profile.attachments())
    if (copies[context] && (!caller || copies[caller]))
      builder.attach({copies[context], caller ? copies[caller] : ContextId(),
                      name, bytes, weight});
  return std::move(builder).finish();
}

/// What the page calls a thread, wherever it mentions one.
std::string labelOf(const Thread &thread, const views::Threads::Row &life,
                    const views::Names &names) {
  std::string label = life.number ? fmt::format("#{} ", *life.number) : "";
  label += thread.summedThreads > 0
               ? fmt::format("{} ended threads", thread.summedThreads)
               : std::to_string(thread.tid);
  if (!thread.name.empty())
    label += ' ' + thread.name;
  return life.routine ? label + ": " + names[life.routine] : label;
}

/// The nanoseconds that each thread, by its index, has waited for an object.
using Waiters = std::map<std::size_t, Value>;

/// By the kind and name of the object. The view of locks sums threads, so each
/// thread's stacks are first put under a frame that holds its index.
std::map<std::pair<std::string, std::string>, Waiters>
findWaiters(const Profile &profile) {
  const Profile apart =
      copyThreads(profile, [](Builder &builder, ThreadId thread) {
        return thread ? builder.child(Root, builder.placeholder(
                                                std::to_string(thread.index)))
                      : ContextId();
      });
  const Locks locks = views::locks(apart, asItIs(apart));
  const Profile &tree = locks.profile;
  Column<ContextId, std::size_t> threadOf(tree.size());
  for (ContextId context : tree.contexts())
    threadOf[context] = tree.parent(context) == Root
                            ? std::stoul(tree.frame(context).name)
                            : threadOf[tree.parent(context)];

  std::map<std::pair<std::string, std::string>, Waiters> waiters;
  for (const Locks::Contention &row : locks.contention)
    for (const auto &[context, nanos] : row.contexts)
      if (context != Root)
        waiters[{row.kind, row.object}][threadOf[context]] += nanos;
  return waiters;
}

void writeObject(JsonWriter &json, const Locks::Contention &row,
                 const Waiters &waiters, const Profile &profile,
                 FrameTable &frames) {
  json.field("kind", row.kind);
  json.field("object", row.object);
  json.field("isLock", row.isLock());
  json.field("waits", row.waits);
  json.field("nanos", row.nanos);

  std::vector<std::pair<std::size_t, Value>> threads(waiters.begin(),
                                                     waiters.end());
  std::ranges::stable_sort(threads, std::greater(),
                           [](const auto &it) { return it.second; });
  json.field("threadCount", threads.size());
  json.objects("threads", firstFindings(threads, MostWaiters),
               [&](const auto &it) {
                 json.field("id", it.first);
                 json.field("tid", profile.threads()[ThreadId(it.first)].tid);
                 json.field("nanos", it.second);
               });
  json.field("contextCount", row.contexts.size());
  json.objects("contexts", firstFindings(row.contexts, MostWaiters),
               [&](const auto &it) {
                 frames.writePath(json, "path", it.first);
                 json.field("nanos", it.second);
               });
}

void writeBlocked(JsonWriter &json, const Locks::Blocked &blocked,
                  FrameTable &frames) {
  json.field("pid", blocked.process);
  json.field("tid", blocked.thread);
  json.field("kind", blocked.kind);
  json.field("object", blocked.object);
  json.field("nanos", blocked.nanos);
  json.field("holder", blocked.holder);
  frames.writePath(json, "path", blocked.context);
}

} // namespace

Profile onlyThread(const Profile &profile, ThreadId thread) {
  return copyThreads(profile, [&](Builder &, ThreadId it) {
    return it == thread ? Root : ContextId();
  });
}

void addThreads(Parts &parts, const Profile &profile,
                const views::Selection &selection,
                std::span<const ThreadId> wanted) {
  const views::Threads threads = views::threads(profile, selection);
  const views::Names names(threads.profile);
  std::vector<views::Threads::Row> lives;
  for (const views::Threads::Row &life : threads.rows)
    if (lives.size() < MostLives || std::ranges::count(wanted, life.thread))
      lives.push_back(life);

  parts.add("threads", [&](JsonWriter &json) {
    json.field("count", threads.rows.size());
    json.objects("lives", lives, [&](const views::Threads::Row &life) {
      const Thread &thread = threads.profile.threads()[life.thread];
      json.field("id", life.thread.index);
      json.field("pid", thread.pid);
      json.field("tid", thread.tid);
      json.field("label", labelOf(thread, life, names));
      if (life.number)
        json.field("number", *life.number);
      json.field("start", life.start);
      json.field("end", life.end);
      json.field("cpu", thread.cpuNanos);
      json.field("utilisation", life.utilisation);
      json.field("waited", life.waited);
      json.objects("waits", life.waits, [&](const views::Threads::Wait &wait) {
        json.field("kind", wait.kind);
        json.field("start", wait.start);
        json.field("nanos", wait.nanos);
      });
    });
  });
}

void addWaits(Parts &parts, const std::string &name, const Profile &profile) {
  if (!profile.findMetric(metrics::Waited.name))
    return;
  const Locks locks = views::locks(profile, asItIs(profile));
  auto waiters = findWaiters(profile);
  FrameTable frames(locks.profile);
  parts.add("waits/" + name, [&](JsonWriter &json) {
    const auto describe = [&](const Locks::Blocked &blocked) {
      writeBlocked(json, blocked, frames);
    };
    json.field("count", locks.contention.size());
    json.objects("objects", firstFindings(locks.contention),
                 [&](const Locks::Contention &row) {
                   writeObject(json, row, waiters[{row.kind, row.object}],
                               profile, frames);
                 });
    json.objects("deadlocks", locks.deadlocks, [&](const auto &deadlock) {
      json.objects("threads", deadlock, describe);
    });
    json.field("waitingCount", locks.waiting.size());
    json.objects("waiting", firstFindings(locks.waiting), describe);
    json.field("cycles", locks.cycles.size());
    frames.write(json);
  });
}

} // namespace bough::report
