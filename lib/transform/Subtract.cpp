#include "bough/Merge.h"
#include "bough/Names.h"
#include "measure/Vocabulary.h"
#include "transform/Copier.h"

#include <algorithm>
#include <fmt/core.h>

namespace bough {
namespace {

bool isSameThread(const Thread &a, const Thread &b) {
  return a.pid == b.pid && a.tid == b.tid && a.startNanos == b.startNanos;
}

void checkSameRun(const Metadata &later, const Metadata &earlier) {
  for (const Run &run : earlier.runs)
    if (std::none_of(later.runs.begin(), later.runs.end(),
                     [&](const Run &other) {
                       return other.startNanos == run.startNanos;
                     }))
      throw Error("the two profiles are not snapshots of one run; `bough diff` "
                  "compares different runs");
}

/// The plain difference, in which values may be negative.
Profile difference(const Profile &later, const Profile &earlier) {
  Builder builder;
  Copier plus(later, builder);
  plus.keepAll();
  plus.copyValues();

  Metadata metadata = builder.metadata();
  Copier minus(earlier, builder, /*keepThreads=*/false);
  for (ThreadId id : earlier.threads().ids()) {
    // A thread may have taken another name since.
    Thread thread = earlier.threads()[id];
    auto same = std::find_if(
        later.threads().begin(), later.threads().end(),
        [&](const Thread &other) { return isSameThread(thread, other); });
    if (same != later.threads().end())
      thread.name = same->name;
    thread.cpuNanos = -std::max<Value>(thread.cpuNanos, 0);
    thread.summedThreads = 0;
    minus.mapThread(id, builder.thread(thread));
  }
  minus.keepAll();
  minus.copyValues({.sign = -1});
  builder.metadata() = std::move(metadata);
  return std::move(builder).finish();
}

/// Memory that is held may be given back.
bool isLevel(const Metric &metric) {
  return metric == metrics::Leaked || metric == metrics::Peak;
}

/// A context in which a value fell, or none. A placeholder may fall, as
/// unattributed time does when the next sample claims it.
ContextId findDecrease(const Profile &profile, MetricId metric) {
  if (!isLevel(profile.metrics()[metric]))
    for (ContextId context : profile.contexts())
      if (profile.self(metric)[context] < 0 &&
          profile.frame(context).kind != FrameKind::Placeholder)
        return context;
  return {};
}

Profile withoutNegatives(const Profile &profile) {
  Builder builder;
  Copier copier(profile, builder);
  copier.keepAll();
  copier.copyValues();
  for (MetricId metric : profile.metrics().ids())
    for (ContextId context : profile.contexts())
      if (Value value = profile.self(metric)[context]; value < 0)
        builder.add(copier.target(context),
                    builder.metric(profile.metrics()[metric]), -value);
  return std::move(builder).finish();
}

} // namespace

Profile subtract(const Profile &later, const Profile &earlier) {
  checkSameRun(later.metadata(), earlier.metadata());
  if (later.hasContexts() != earlier.hasContexts())
    throw Error("only one of the two snapshots has contexts");

  // Threads that ended in between may have been summed into another row.
  Profile interval = difference(later, earlier);
  for (MetricId metric : interval.metrics().ids())
    if (findDecrease(interval, metric))
      interval = sumThreads(interval);
  // A running thread is counted ahead along its likely path, so single counts
  // may fall a little even in the right order.
  for (MetricId metric : interval.metrics().ids())
    if (ContextId context = findDecrease(interval, metric);
        context && interval.total(metric) < 0)
      throw Error(fmt::format("the snapshot to subtract is not the earlier "
                              "one: it has more {} in {}",
                              interval.metrics()[metric].name,
                              shortName(interval.frame(context))));
  interval = dropEmptyContexts(withoutNegatives(interval));

  for (Run &run : interval.metadata().runs)
    for (const Run &before : earlier.metadata().runs)
      if (before.startNanos == run.startNanos && before.wallNanos > 0 &&
          before.wallNanos <= run.wallNanos) {
        run.wallNanos -= before.wallNanos;
        run.properties["interval"] = fmt::format(
            "from {:.3f} s after the start", before.wallNanos / 1e9);
        break;
      }
  return interval;
}

} // namespace bough
