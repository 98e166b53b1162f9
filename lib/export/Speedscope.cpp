// One evented profile for speedscope. Unlike a sampled one it spells no stack
// out, so its size follows the number of contexts however deep they are.

#include "bough/Merge.h"
#include "bough/Names.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "model/Decimals.h"
#include "support/JsonWriter.h"

namespace bough {

static void writeValue(std::string_view key, Value value, const Metric &metric,
                       JsonWriter &json) {
  if (metric.unit == DecimalSamples.unit)
    json.field(key, double(value) / Billion);
  else
    json.field(key, value);
}

static void writeEvents(const Profile &profile, MetricId metric,
                        JsonWriter &json) {
  Column<ContextId, Value> start = layOut(profile, metric, "speedscope");
  Column<ContextId, Value> inclusive = profile.inclusive(metric);
  auto event = [&](const char *type, ContextId context, Value at) {
    json.object([&] {
      json.field("type", type);
      json.field("frame", profile.frameId(context).index);
      writeValue("at", at, profile.metrics()[metric], json);
    });
  };
  ContextId open = Root;
  auto closeUpTo = [&](ContextId ancestor) {
    for (; open != ancestor; open = profile.parent(open))
      event("C", open, start[open] + inclusive[open]);
  };
  for (ContextId context : profile.contexts())
    if (inclusive[context] > 0) {
      closeUpTo(profile.parent(context));
      event("O", context, start[context]);
      open = context;
    }
  closeUpTo(Root);
}

void writeSpeedscope(const Profile &threaded, const WriteOptions &options,
                     std::ostream &out) {
  threaded.requireContexts("speedscope");
  Profile profile = sumThreads(threaded);
  MetricId metric = chosenMetric(profile, options);
  const auto &[name, unit] = profile.metrics()[metric];
  Column<FrameId, std::string> names = exportedNames(profile);

  JsonWriter json(out);
  auto describeFrame = [&](FrameId id) {
    const Frame &frame = profile.frames()[id];
    json.field("name", names[id]);
    if (!frame.file.empty())
      json.field("file", frame.file);
    if (frame.line != 0)
      json.field("line", frame.line);
  };
  auto describeProfile = [&] {
    json.field("type", "evented");
    json.field("name", commandOf(profile).empty()
                           ? name
                           : commandOf(profile) + ": " + name);
    json.field("unit",
               unit == "nanoseconds" || unit == "bytes" ? unit : "none");
    json.field("startValue", 0);
    writeValue("endValue", profile.total(metric), profile.metrics()[metric],
               json);
    json.key("events").array([&] { writeEvents(profile, metric, json); });
  };
  json.object([&] {
    json.field("$schema", "https://www.speedscope.app/file-format-schema.json");
    json.field("exporter", "bough");
    json.key("shared").object(
        [&] { json.objects("frames", names.ids(), describeFrame); });
    json.key("profiles").array([&] { json.object(describeProfile); });
  });
}

} // namespace bough
