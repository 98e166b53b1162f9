// Tells user time from system time.

#ifndef BOUGH_VIEWS_CPUTIME_H
#define BOUGH_VIEWS_CPUTIME_H

#include "bough/Profile.h"
#include "model/Placeholders.h"
#include "support/RunProperties.h"

#include <algorithm>
#include <optional>

namespace bough::views {

/// Sums up what the samples of some contexts found.
class CpuTime {
public:
  explicit CpuTime(const Profile &profile)
      : Source(&profile), Cpu(profile.findMetric(metrics::Cpu.name)) {
    // Release 0.1 and other profilers make no frame for the kernel.
    const auto &runs = profile.metadata().runs;
    if (runs.empty() || !std::ranges::all_of(runs, [](const Run &run) {
          return run.properties.contains(run_property::Sampling);
        }))
      Cpu = {};
  }

  void add(ContextId context) {
    if (Cpu && Source->frame(context).name != placeholders::Unattributed)
      Sampled += static_cast<double>(Source->self(Cpu)[context]);
  }

  /// The kernel's frame may have been hidden or pruned, but its location stays.
  void add(const LocatedValue &row) {
    if (row.metric == Cpu &&
        Source->locations()[row.location].module == placeholders::Kernel)
      InKernel += static_cast<double>(row.value);
  }

  /// The kernel's part of `cpuNanos`; nothing if no sample tells.
  std::optional<Value> systemPartOf(Value cpuNanos) const {
    if (Sampled <= 0)
      return std::nullopt;
    if (InKernel >= Sampled)
      return cpuNanos;
    return static_cast<Value>(static_cast<double>(cpuNanos) *
                              std::max(InKernel / Sampled, 0.0));
  }

private:
  const Profile *Source;
  MetricId Cpu;
  double Sampled = 0, InKernel = 0;
};

} // namespace bough::views

#endif
