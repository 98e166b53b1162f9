#include "bough/views/Threads.h"

#include "bough/Traversal.h"
#include "model/Interval.h"
#include "sidedata/Flows.h"
#include "sidedata/Locks.h"
#include "transform/Tags.h"
#include "transform/ThreadParts.h"
#include "views/Asking.h"
#include "views/CpuTime.h"
#include "views/Json.h"

namespace bough::views {
namespace {

using Lives = Column<ThreadId, Threads::Row>;

const Run &runOf(const Profile &profile, ThreadId thread) {
  static const Run unknown;
  const std::vector<Run> &runs = profile.metadata().runs;
  const std::uint32_t index = profile.threads()[thread].run;
  return index < runs.size() ? runs[index] : unknown;
}

Value sinceStart(const Run &run, Value time) {
  return time > run.startNanos && run.startNanos >= 0 ? time - run.startNanos
                                                      : 0;
}

Threads::Row lifeOf(const Profile &profile, ThreadId id) {
  const Thread &thread = profile.threads()[id];
  const Run &run = runOf(profile, id);
  Threads::Row life{.thread = id,
                    .start = sinceStart(run, thread.startNanos),
                    .ended = thread.endNanos != 0};
  if (auto creator = thread.properties.find("creator");
      creator != thread.properties.end())
    life.creator = std::strtoll(creator->second.c_str(), nullptr, 10);
  Value end = intervalStart(run);
  addChecked(end, run.wallNanos, "a run's times");
  life.end =
      std::max(life.start, life.ended ? sinceStart(run, thread.endNanos) : end);
  if (Value from = std::max(life.start, intervalStart(run)); life.end > from)
    life.utilisation = double(thread.cpuNanos) / double(life.end - from);
  return life;
}

/// A std::thread begins in the standard library. This is the first function of
/// the user's own that `root` leads to, or else `root`.
ContextId skipSystemFrames(const Profile &profile, ContextId root) {
  const auto sizeOf = [&](ContextId context) {
    return profile.subtreeEnd(context).index - context.index;
  };
  for (ContextId context = root; context;) {
    const Frame &frame = profile.frame(context);
    if (!frame.system && frame.kind == FrameKind::Function)
      return context;
    ContextId largest;
    for (ContextId child : Children(profile, context))
      if (profile.frame(child).kind == FrameKind::Function &&
          (!largest || sizeOf(child) > sizeOf(largest)))
        largest = child;
    context = largest;
  }
  return root;
}

void findRoutines(const Profile &profile, Lives &lives) {
  // Global constructors and destructors are roots too, but mostly small ones.
  const auto rankOf = [&](ContextId root) {
    return std::pair(profile.frame(root).name == "main",
                     profile.subtreeEnd(root).index - root.index);
  };
  for (ContextId root : Children(profile, Root))
    if (ThreadId id = profile.thread(root);
        id && profile.frame(root).kind == FrameKind::Function &&
        (!lives[id].routine || rankOf(root) > rankOf(lives[id].routine)))
      lives[id].routine = root;
  for (Threads::Row &life : lives)
    if (life.routine)
      life.routine = skipSystemFrames(profile, life.routine);
}

void splitCpuTime(const Profile &profile, Lives &lives) {
  std::vector times(lives.size(), CpuTime(profile));
  for (ContextId context : profile.contexts())
    if (ThreadId id = profile.thread(context))
      times[id.index].add(context);
  for (const LocatedValue &row : profile.locatedValues())
    if (ThreadId id = profile.thread(row.context))
      times[id.index].add(row);
  for (Threads::Row &life : lives) {
    const Value cpu = profile.threads()[life.thread].cpuNanos;
    if ((life.systemNanos = times[life.thread.index].systemPartOf(cpu)))
      life.userNanos = cpu - *life.systemNanos;
  }
}

void addWaited(const Profile &profile, Lives &lives) {
  const MetricId metric = profile.findMetric(metrics::Waited.name);
  if (!metric)
    return;
  const Column<ContextId, Value> waited = profile.inclusive(metric);
  for (ContextId root : Children(profile, Root))
    if (ThreadId id = profile.thread(root))
      lives[id].waited += waited[root];
}

void addPastWaits(const Profile &profile, Lives &lives) {
  for (const auto &[context, wait, weight] :
       side::read<side::PastWait>(profile.attachments()))
    if (ThreadId id = profile.thread(context))
      lives[id].waits.push_back(
          {wait.kind, sinceStart(runOf(profile, id), wait.start), wait.nanos});
  for (Threads::Row &life : lives)
    std::ranges::sort(life.waits, {}, &Threads::Wait::start);
}

void addNumbers(const Profile &profile, Lives &lives) {
  for (const auto &[context, cpu, nanos] :
       side::read<side::ThreadCpu>(profile.attachments()))
    if (ThreadId id = profile.thread(context);
        id && profile.threads()[id].summedThreads == 0)
      lives[id].number = cpu.flow.reader;
}

} // namespace

Threads threads(const Profile &profile, const Selection &selection) {
  Selection unsplit = selection;
  unsplit.split.reset();
  const View part = select(profile, unsplit, {.threads = true});
  // Both have the same threads and metrics, under the same ids.
  Threads view{
      {joinThreadParts(filter(sumTags(profile), {.thread = selection.thread})),
       part.metric, part.total}};
  Profile &whole = view.profile;
  if (whole.threads().empty())
    throw Error("the profile does not keep threads apart");
  whole.metadata().warnings = part.profile.metadata().warnings;
  if (!selection.focus.empty() || !selection.ignore.empty() ||
      !selection.showFrom.empty())
    whole.metadata().warnings.insert(
        "a thread's CPU time is that of all its stacks; `bough top --by "
        "thread` has that of the selected ones");

  Lives lives;
  for (ThreadId id : whole.threads().ids())
    lives.push_back(lifeOf(whole, id));
  findRoutines(whole, lives);
  splitCpuTime(whole, lives);
  addWaited(part.profile, lives);
  addPastWaits(whole, lives);
  addNumbers(whole, lives);
  for (Threads::Row &life : lives)
    if (!life.ended || life.end >= intervalStart(runOf(whole, life.thread)))
      view.rows.push_back(std::move(life));
  return view;
}

void writeJson(std::ostream &out, const Threads &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("threads", view.rows, [&](const Threads::Row &life) {
      const Thread &thread = view.profile.threads()[life.thread];
      json.field("pid", thread.pid);
      json.field("tid", thread.tid);
      json.field("name", thread.name);
      if (life.number)
        json.field("number", *life.number);
      if (life.routine)
        json.field("routine", json.names[life.routine]);
      if (life.creator != 0)
        json.field("creator", life.creator);
      json.field("start", life.start);
      if (life.ended)
        json.field("end", life.end);
      json.field("cpu", thread.cpuNanos);
      if (life.userNanos && life.systemNanos) {
        json.field("user", *life.userNanos);
        json.field("system", *life.systemNanos);
      }
      json.field("utilisation", life.utilisation);
      if (view.profile.findMetric(metrics::Waited.name))
        json.field("waited", life.waited);
      json.field("summed", thread.summedThreads);
    });
  });
}

} // namespace bough::views
