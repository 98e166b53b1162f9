#include "bough/views/Latency.h"

#include "sidedata/Timing.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <numeric>

namespace bough::views {

static Value percentile(const side::Durations &all, double share) {
  const side::Extremes &extremes = all.extremes;
  Value seen = 0;
  for (const auto &[context, bucket, calls] : all.buckets)
    if ((seen += calls) >= share * all.calls)
      return std::clamp(std::midpoint(bucket.shortest, bucket.longest),
                        extremes.least, extremes.most);
  return extremes.most;
}

Latency latency(const Profile &profile, const Selection &selection) {
  Latency view{
      select(profile, selection, {&metrics::Wall, Latency::UsualSystem})};
  for (ContextId context : view.profile.contexts()) {
    // Release 0.1 pooled the durations of all that it pruned.
    if (view.profile.frame(context).kind == FrameKind::Placeholder)
      continue;
    if (auto all = side::durationsIn(view.profile.attachments(context)))
      view.rows.push_back({context, all->calls, all->total, all->extremes.least,
                           all->extremes.most, all->extremes.bounded,
                           percentile(*all, 0.5), percentile(*all, 0.9),
                           percentile(*all, 0.99)});
  }
  std::ranges::stable_sort(view.rows, std::greater(), &Latency::Row::total);
  return view;
}

void writeJson(std::ostream &out, const Latency &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("contexts", view.rows, [&](const Latency::Row &row) {
      json.path(row.context);
      json.field("calls", row.calls);
      json.field("total", row.total);
      json.field("min", row.least);
      json.field("p50", row.median);
      json.field("p90", row.p90);
      json.field("p99", row.p99);
      json.field("max", row.most);
      if (row.bounded)
        json.field("bounded", true);
    });
  });
}

} // namespace bough::views
