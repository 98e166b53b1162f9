#include "sidedata/Timing.h"

#include "abi/Measures.h"

#include <algorithm>

namespace bough::side {

unsigned DurationBucket::numberOf(Value nanos) { return abi::bucketOf(nanos); }

DurationBucket DurationBucket::numbered(unsigned number) {
  return {Value(abi::bucketStart(number)),
          Value(abi::bucketStart(number + 1) - 1)};
}

/// The rows of a histogram, from the shortest bucket to the longest.
static std::vector<Row<DurationBucket>> sortedBuckets(Attached attachments) {
  std::vector<Row<DurationBucket>> buckets = read<DurationBucket>(attachments);
  std::ranges::sort(buckets, {},
                    [](const auto &row) { return row.data.shortest; });
  return buckets;
}

static Value countCalls(std::span<const Row<DurationBucket>> buckets) {
  Value calls = 0;
  for (const Row<DurationBucket> &bucket : buckets)
    calls += bucket.weight;
  return calls;
}

std::optional<Durations> durationsIn(Attached attachments) {
  Durations all{.extremes = {.least = INT64_MAX},
                .buckets = sortedBuckets(attachments)};
  all.calls = countCalls(all.buckets);
  for (const auto &[context, some, total] : read<Extremes>(attachments)) {
    all.total += total;
    all.extremes = {std::min(all.extremes.least, some.least),
                    std::max(all.extremes.most, some.most),
                    all.extremes.bounded || some.bounded};
  }
  if (all.calls == 0 || all.extremes.least > all.extremes.most)
    return std::nullopt;
  return all;
}

/// An extreme that has moved since the snapshot was set within the interval.
/// Otherwise the interval's histogram and its total narrow it down.
std::vector<Attachment> boundExtremes(std::string_view name, Attached later,
                                      Attached earlier) {
  std::optional<Durations> now = durationsIn(later),
                           then = durationsIn(earlier);
  if (!now || !then)
    return keepLater(name, later, earlier);
  std::vector<Row<DurationBucket>> buckets =
      sortedBuckets(keepGrowth(DurationBucket::Rules.name, later, earlier));
  if (buckets.empty())
    return {};

  using Wide = __int128;
  Wide least = now->extremes.least, most = now->extremes.most;
  bool bothMoved = least < then->extremes.least && most > then->extremes.most;
  // The last bucket of all also takes the calls that are longer than its end.
  Value longest = buckets.back().data.longest;
  if (longest != now->buckets.back().data.longest)
    most = std::min<Wide>(most, longest);
  least = std::max<Wide>(least, buckets.front().data.shortest);

  Value total = std::max<Value>(now->total - then->total, 1);
  Wide others = countCalls(buckets) - 1;
  most = std::min(most, std::max(least, total - others * least));
  least = std::min(most, std::max(least, total - others * most));
  bool bounded = least != most && (!bothMoved || now->extremes.bounded);
  return {encode(Extremes{Value(least), Value(most), bounded}, total)};
}

/// A call that was open at the snapshot ends there in the earlier trace, so the
/// last end in that trace is where the interval's calls begin.
std::vector<Attachment> clipTrace(std::string_view, Attached later,
                                  Attached earlier) {
  auto endOf = [](Trace::Call call) {
    addChecked(call.start, call.nanos, "a traced call's times");
    return call.start;
  };
  Value since = 0;
  for (const Row<Trace> &row : read<Trace>(earlier))
    for (const Trace::Call &call : row.data.calls)
      since = std::max(since, endOf(call));

  std::vector<Attachment> rows;
  for (const Row<Trace> &row : read<Trace>(later)) {
    Trace clipped;
    for (const Trace::Call &call : row.data.calls)
      if (Value start = std::max(call.start, since); endOf(call) > since)
        clipped.calls.push_back({start, endOf(call) - start});
    if (!clipped.calls.empty())
      rows.push_back(encode(std::move(clipped)));
  }
  return rows;
}

} // namespace bough::side
