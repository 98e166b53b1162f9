#include "bough/Merge.h"
#include "bough/Names.h"
#include "model/Interval.h"
#include "transform/Copier.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {
namespace {

using Accumulation = MetricDescription::Accumulation;

const Thread *findThread(const Profile &profile, const Thread &wanted) {
  for (const Thread &thread : profile.threads())
    if (thread.pid == wanted.pid && thread.tid == wanted.tid &&
        thread.startNanos == wanted.startNanos)
      return &thread;
  return nullptr;
}

/// Returns the end of a run, since the Unix epoch. The type is wide because the
/// times of a corrupt profile could overflow.
__int128 endOf(const Run &run) {
  return __int128{run.startNanos} + intervalStart(run) + run.wallNanos;
}

/// The run of `later` of which the run `index` of `earlier` is a snapshot. One
/// that `bough record` stored begins a little before its processes do.
std::size_t findRun(const Profile &later, const Profile &earlier,
                    std::size_t index) {
  const std::vector<Run> &runs = later.metadata().runs;
  const Run &snapshot = earlier.metadata().runs[index];
  auto same = std::ranges::find(runs, snapshot.startNanos, &Run::startNanos);
  if (same != runs.end())
    return same - runs.begin();

  for (const Thread &thread : earlier.threads())
    if (thread.run == index && thread.startNanos != 0)
      if (const Thread *found = findThread(later, thread);
          found && found->run < runs.size())
        return found->run;

  same = std::ranges::find_if(runs, [&](const Run &run) {
    return run.host == snapshot.host && run.command == snapshot.command &&
           run.startNanos < snapshot.startNanos &&
           endOf(snapshot) <= endOf(run);
  });
  if (same != runs.end() &&
      (later.threads().empty() || earlier.threads().empty()))
    return same - runs.begin();
  throw Error("the two profiles are not snapshots of one run; `bough diff` "
              "compares different runs");
}

/// The runs of `later`, each cut to what follows its snapshots.
std::vector<Run> intervalsOf(const Profile &later, const Profile &earlier) {
  std::vector<Run> runs = later.metadata().runs;
  for (std::size_t index = 0; index < earlier.metadata().runs.size(); ++index) {
    const Run &snapshot = earlier.metadata().runs[index];
    Run &run = runs[findRun(later, earlier, index)];
    __int128 start = endOf(snapshot) - run.startNanos,
             length = endOf(run) - endOf(snapshot);
    if (start <= intervalStart(run) || length < 0)
      continue;
    run.wallNanos = Value(length);
    run.properties[run_property::IntervalStart] = std::to_string(Value(start));
    run.properties["interval"] =
        fmt::format("from {:.3f} s after the start", Value(start) / 1e9);
  }
  return runs;
}

/// One snapshot, as it is copied into the difference.
struct Term {
  Term(const Profile &profile, Builder &builder, bool keepThreads)
      : profile(profile), copier(profile, builder, keepThreads) {}

  void copy(Value sign) {
    for (MetricId metric : profile.metrics().ids())
      if (profile.description(metric).accumulation == Accumulation::Maximum)
        copier.mapMetric(metric, {});
    copier.keepAll();
    copier.copyValues(
        {.sign = sign, .skipKind = [](const side::Kind &) { return true; }});
  }

  const Profile &profile;
  Copier copier;
};

void subtractSideData(const Term &later, const Term &earlier,
                      Builder &builder) {
  std::map<ContextId, side::Attached> before;
  for (const Attachment &row : earlier.profile.attachments())
    before[earlier.copier.target(row.context)] =
        earlier.profile.attachments(row.context);

  std::set<std::pair<ContextId, const side::Kind *>> present;
  for (const Attachment &row : later.profile.attachments())
    if (const side::Kind *kind = side::findKind(row.name))
      present.emplace(row.context, kind);
  for (auto [context, kind] : present) {
    ContextId target = later.copier.target(context);
    for (Attachment &row : kind->subtract(
             kind->name, later.profile.attachments(context), before[target]))
      builder.attach(
          {target, row.caller ? later.copier.target(row.caller) : ContextId(),
           row.name, row.bytes, row.weight});
  }
}

/// The plain difference, in which values may be negative.
Profile difference(const Profile &later, const Profile &earlier) {
  Builder builder;
  Term plus(later, builder, /*keepThreads=*/true);
  plus.copy(1);

  Metadata metadata = builder.metadata();
  Term minus(earlier, builder, /*keepThreads=*/false);
  for (ThreadId id : earlier.threads().ids()) {
    // A thread may have taken another name since.
    const Thread &then = earlier.threads()[id];
    const Thread *now = findThread(later, then);
    Thread thread = now ? *now : then;
    thread.cpuNanos = -std::max<Value>(then.cpuNanos, 0);
    thread.summedThreads = 0;
    minus.copier.mapThread(id, builder.thread(thread));
  }
  minus.copy(-1);
  subtractSideData(plus, minus, builder);
  builder.metadata() = std::move(metadata);
  return std::move(builder).finish();
}

/// Finds a context in which a total fell, or returns none. Placeholders are
/// exempt, because unattributed time falls when the next sample claims it. So
/// are waits, because an I/O call that was under way may turn out not to have
/// blocked.
ContextId findDecrease(const Profile &profile, MetricId metric) {
  if (const std::string &name = profile.metrics()[metric].name;
      name == metrics::Waits.name || name == metrics::Waited.name)
    return {};
  if (profile.description(metric).accumulation == Accumulation::Total)
    for (ContextId context : profile.contexts())
      if (profile.self(metric)[context] < 0 &&
          profile.frame(context).kind != FrameKind::Placeholder)
        return context;
  return {};
}

/// Throws or warns if the two snapshots seem to have been pruned or filtered
/// differently. A running thread's calls may fall by a few. If many fall, they
/// have no counterpart in the later profile, and too little is subtracted
/// elsewhere.
void checkSameShape(Profile &interval, const Profile &earlier) {
  constexpr Value Few = 16;
  MetricId calls = interval.findMetric(metrics::Calls.name);
  if (!calls || !earlier.findMetric(metrics::Calls.name))
    return;
  Value fallen = 0;
  for (Value value : interval.selfCost(calls))
    fallen -= std::min<Value>(value, 0);
  if (fallen <= Few)
    return;
  std::string fault =
      fmt::format("{} calls of the snapshot have no counterpart in the later "
                  "profile, as if only one of "
                  "them had been pruned or filtered",
                  fallen);
  if (fallen > earlier.total(earlier.metric(metrics::Calls.name)) / 100)
    throw Error(fault);
  interval.metadata().warnings.insert(fault + "; the figures may be too high");
}

Profile withoutNegatives(const Profile &profile) {
  Builder builder;
  Copier copier(profile, builder);
  copier.keepAll();
  copier.copyValues();
  auto same = [&](MetricId id) {
    return builder.metric(profile.metrics()[id]);
  };
  for (MetricId metric : profile.metrics().ids())
    for (ContextId context : profile.contexts())
      if (Value value = profile.self(metric)[context]; value < 0)
        builder.add(copier.target(context), same(metric), -value);
  for (const auto &[context, location, metric, value] : profile.locatedValues())
    if (value < 0)
      builder.locate(copier.target(context), profile.locations()[location],
                     same(metric), -value);
  return std::move(builder).finish();
}

} // namespace

Profile subtract(const Profile &later, const Profile &earlier) {
  std::vector<Run> runs = intervalsOf(later, earlier);
  if (later.hasContexts() != earlier.hasContexts())
    throw Error("only one of the two snapshots has contexts");

  // Threads that ended in between may have been summed into another row.
  Profile interval = difference(later, earlier);
  if (std::ranges::any_of(interval.metrics().ids(), [&](MetricId metric) {
        return bool(findDecrease(interval, metric));
      }))
    interval = difference(sumThreads(later), sumThreads(earlier));
  // A running thread is counted ahead along its likely path, so single counts
  // may fall a little even in the right order.
  for (MetricId metric : interval.metrics().ids())
    if (ContextId context = findDecrease(interval, metric);
        context && interval.total(metric) < 0)
      throw Error(fmt::format("the snapshot to subtract is not the earlier "
                              "one: it has more {} in {}",
                              interval.metrics()[metric].name,
                              shortName(interval.frame(context))));
  checkSameShape(interval, earlier);
  interval.metadata().runs = std::move(runs);
  return dropEmptyContexts(withoutNegatives(interval));
}

} // namespace bough
