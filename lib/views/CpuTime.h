// Tells user time from system time.

#ifndef BOUGH_VIEWS_CPUTIME_H
#define BOUGH_VIEWS_CPUTIME_H

#include "bough/Profile.h"
#include "model/Placeholders.h"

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
          return run.properties.contains("sampling");
        }))
      Cpu = {};
  }

  void add(ContextId context) {
    const std::string &name = Source->frame(context).name;
    if (!Cpu || name == placeholders::Unattributed)
      return;
    const auto nanos = static_cast<double>(Source->self(Cpu)[context]);
    Sampled += nanos;
    if (name == placeholders::Kernel)
      InKernel += nanos;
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
