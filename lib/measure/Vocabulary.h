// How a profile holds the measurements that are off by default: sums as
// metrics, and the rest as attachments, so that every transform carries them
// unchanged.

#ifndef BOUGH_MEASURE_VOCABULARY_H
#define BOUGH_MEASURE_VOCABULARY_H

#include "bough/Profile.h"

#include <initializer_list>

namespace bough {

namespace metrics {
inline const Metric Allocations{"allocations", "count"};
inline const Metric Allocated{"allocated", "bytes"};
/// What a context held when its process held the most.
inline const Metric Peak{"peak", "bytes"};
/// What it still held at the end, without the C and C++ runtimes' own blocks.
inline const Metric Leaked{"leaked", "bytes"};
inline const Metric Waits{"waits", "count"};
inline const Metric Waited{"waited", "nanoseconds"};
/// How often lines ran. Its located values say which.
inline const Metric Executions{"executions", "count"};
/// The names of the metrics that count operations, after "ops-".
inline constexpr const char *Operations[] = {
    "integer", "floating", "load", "store", "branch", "call", "atomic"};
} // namespace metrics

/// The bytes of each are the fields listed, joined by NULs.
namespace attachments {
/// (shortest, longest) of a bucket of durations, weighed by calls.
inline const std::string Durations = "bough.durations";
/// (least, most), weighed by the sum of the durations.
inline const std::string Extremes = "bough.extremes";
/// (start, duration, start, duration...) of traced calls.
inline const std::string Trace = "bough.trace";
/// (owner), "program" or "runtime", weighed by the blocks or bytes still held.
inline const std::string HeldBlocks = "bough.held-blocks";
inline const std::string HeldBytes = "bough.held-bytes";
/// (kind, object), weighed by the number of waits or by their time.
inline const std::string WaitCount = "bough.wait-count";
inline const std::string WaitTime = "bough.wait-time";
/// (kind, start, duration) of one of a thread's last long waits; on its first
/// root.
inline const std::string PastWait = "bough.past-wait";
/// (process, held, wanted, gate), weighed by how often.
inline const std::string LockOrder = "bough.lock-order";
/// (process, thread, kind, object): what a thread holds or waits for right now.
inline const std::string Holds = "bough.holds";
inline const std::string Awaits = "bough.awaits";
/// (name, "system" or nothing, file, line) of a function, then (file, line) of
/// each line with code, without the file if it is the same. These are on Root.
inline const std::string Lines = "bough.lines";
} // namespace attachments

class Fields {
public:
  Fields() = default;
  explicit Fields(const Attachment &attachment);

  Fields &operator<<(std::string_view text);
  Fields &operator<<(Value number) { return *this << std::to_string(number); }
  std::string bytes() const;

  std::size_t size() const { return Items.size(); }
  /// A missing field is empty, or zero.
  std::string text(std::size_t index) const {
    return index < size() ? Items[index] : "";
  }
  Value number(std::size_t index) const;

private:
  std::vector<std::string> Items;
};

/// Calls `visit(attachment, fields)` for the attachments of one name.
template <typename Visit>
void forEachAttached(const Profile &profile, const std::string &name,
                     Visit visit) {
  for (const Attachment &attachment : profile.attachments())
    if (attachment.name == name)
      visit(attachment, Fields(attachment));
}

/// What to do to get a metric, as the end of a sentence; empty if it is not
/// known.
std::string howToMeasure(std::string_view metric);

/// Like Profile::metric(), but the error says how to measure it.
MetricId requireMetric(const Profile &profile, const std::string &name);

} // namespace bough

#endif
