#include "measure/Latency.h"

#include "measure/Vocabulary.h"

#include <algorithm>
#include <numeric>

namespace bough {

std::vector<Latency> latencies(const Profile &profile) {
  std::vector<Latency> rows;
  for (ContextId context : profile.contexts()) {
    Latency row{.context = context, .least = INT64_MAX};
    std::map<Value, Value> callsByMiddle;
    for (const Attachment &attachment : profile.attachments(context)) {
      if (attachment.name == attachments::Extremes) {
        const Fields fields(attachment);
        row.total += attachment.weight;
        row.least = std::min(row.least, fields.number(0));
        row.most = std::max(row.most, fields.number(1));
      } else if (attachment.name == attachments::Durations &&
                 attachment.weight > 0) {
        const Fields fields(attachment);
        row.calls += attachment.weight;
        callsByMiddle[std::midpoint(fields.number(0), fields.number(1))] +=
            attachment.weight;
      }
    }
    if (row.calls == 0 || row.least > row.most)
      continue;
    const auto percentile = [&](double share) {
      Value seen = 0;
      for (const auto &[middle, calls] : callsByMiddle)
        if ((seen += calls) >= share * row.calls)
          return std::clamp(middle, row.least, row.most);
      return row.most;
    };
    row.median = percentile(0.5);
    row.p90 = percentile(0.9);
    row.p99 = percentile(0.99);
    rows.push_back(row);
  }
  std::ranges::stable_sort(rows, std::greater(), &Latency::total);
  return rows;
}

} // namespace bough
