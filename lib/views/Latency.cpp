#include "bough/views/Latency.h"

#include "import/Importing.h"
#include "sidedata/Arguments.h"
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

static std::vector<Latency::Argument> argumentsIn(side::Attached attachments) {
  using Order = std::tuple<Value, bool, bool, Value, std::string>;
  std::map<Order, Latency::Argument> sorted;
  auto rowOf = [&](const side::Argument &argument) -> Latency::Argument & {
    const auto &[index, value, pooled] = argument;
    std::optional<Value> number = parseInteger(value);
    Order order{index, pooled, !number, number.value_or(0), value};
    Latency::Argument row{index, pooled ? std::nullopt : std::optional(value)};
    return sorted.try_emplace(order, row).first->second;
  };
  for (const auto &row : side::read<side::ArgumentCalls>(attachments))
    rowOf(row.data).calls += row.weight;
  for (const auto &row : side::read<side::ArgumentTime>(attachments))
    rowOf(row.data).total += row.weight;

  std::vector<Latency::Argument> arguments;
  for (auto &[order, row] : sorted)
    if (row.calls > 0)
      arguments.push_back(std::move(row));
  return arguments;
}

Latency latency(const Profile &profile, const Selection &selection) {
  Latency view{
      select(profile, selection, {&metrics::Wall, Latency::UsualSystem})};
  for (ContextId context : view.profile.contexts()) {
    // Release 0.1 pooled the durations of all that it pruned.
    if (view.profile.frame(context).kind == FrameKind::Placeholder)
      continue;
    side::Attached attachments = view.profile.attachments(context);
    if (auto all = side::durationsIn(attachments))
      view.rows.push_back({context, all->calls, all->total, all->extremes.least,
                           all->extremes.most, all->extremes.bounded,
                           percentile(*all, 0.5), percentile(*all, 0.9),
                           percentile(*all, 0.99), argumentsIn(attachments)});
  }
  std::ranges::stable_sort(view.rows, std::greater(), &Latency::Row::total);
  return view;
}

static void writeArgument(Json &json, const Latency::Argument &argument) {
  json.field("index", argument.index);
  if (!argument.value)
    json.key("value").null();
  else if (std::optional<Value> number = parseInteger(*argument.value))
    json.field("value", *number);
  else
    json.field("value", *argument.value);
  json.field("calls", argument.calls);
  json.field("total", argument.total);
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
      if (!row.arguments.empty())
        json.objects("arguments", row.arguments,
                     [&](const auto &it) { writeArgument(json, it); });
    });
  });
}

} // namespace bough::views
