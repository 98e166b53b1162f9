#include "bough/views/Info.h"

#include "bough/Merge.h"
#include "transform/ThreadParts.h"
#include "views/Asking.h"
#include "views/CpuTime.h"
#include "views/Json.h"

#include <algorithm>

namespace bough::views {

Info info(const Profile &profile, const Selection &selection) {
  Info view{joinThreadParts(selectPart(profile, selection, Info::UsualSystem))};
  const Profile &part = view.profile;
  for (MetricId metric : part.metrics().ids())
    view.totals.push_back(part.total(metric));
  view.contexts = sumThreads(part).size() - 1;
  view.functions =
      std::ranges::count(part.frames(), FrameKind::Function, &Frame::kind);
  view.loops = std::ranges::count(part.frames(), FrameKind::Loop, &Frame::kind);
  CpuTime time(part);
  for (ContextId context : part.contexts())
    time.add(context);
  for (const LocatedValue &row : part.locatedValues())
    time.add(row);
  if (const MetricId cpu = part.findMetric(metrics::Cpu.name);
      cpu && (view.systemNanos = time.systemPartOf(view.totals[cpu])))
    view.userNanos = view.totals[cpu] - *view.systemNanos;
  return view;
}

static void writeRun(JsonWriter &json, const Run &run) {
  constexpr const char *endings[] = {"unknown", "exited", "signalled",
                                     "cut short", "running"};
  json.list("command", run.command);
  json.field("host", run.host);
  json.field("start", run.startNanos);
  json.field("wall", run.wallNanos);
  json.field("ending", endings[static_cast<int>(run.ending)]);
  json.field("status", run.status);
  json.field("commit", run.commit);
  writeProperties(json, "parameters", run.parameters);
  writeProperties(json, "properties", run.properties);
}

void writeJson(std::ostream &out, const Info &view) {
  constexpr const char *accuracies[] = {"exact", "measured", "sampled"};
  const Profile &profile = view.profile;
  const Metadata &metadata = profile.metadata();
  JsonWriter json(out);
  json.object([&] {
    json.objects("runs", metadata.runs,
                 [&](const Run &run) { writeRun(json, run); });
    json.objects("metrics", profile.metrics().ids(), [&](MetricId metric) {
      json.field("name", profile.metrics()[metric].name);
      json.field("unit", profile.metrics()[metric].unit);
      json.field("total", view.totals[metric]);
      json.field(
          "accuracy",
          accuracies[static_cast<int>(profile.description(metric).accuracy)]);
    });
    if (view.userNanos && view.systemNanos) {
      json.field("user", *view.userNanos);
      json.field("system", *view.systemNanos);
    }
    json.field("has_contexts", profile.hasContexts());
    json.field("contexts", view.contexts);
    json.field("functions", view.functions);
    json.field("loops", view.loops);
    json.objects("threads", profile.threads(), [&](const Thread &thread) {
      json.field("run", thread.run);
      json.field("pid", thread.pid);
      json.field("tid", thread.tid);
      json.field("name", thread.name);
      json.field("start", thread.startNanos);
      json.field("end", thread.endNanos);
      json.field("cpu", thread.cpuNanos);
      json.field("summed", thread.summedThreads);
      writeProperties(json, "properties", thread.properties);
    });
    json.objects("modules", metadata.modules, [&](const Module &module) {
      json.field("path", module.path);
      json.field("build_id", module.buildId);
      json.field("instrumented", module.instrumented);
    });
    json.list("warnings", warningsOf(profile.metadata()));
  });
}

} // namespace bough::views
