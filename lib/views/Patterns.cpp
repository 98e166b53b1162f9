#include "bough/views/Patterns.h"

#include "sharing/Patterns.h"
#include "views/PatternDetails.h"
#include "views/SharedData.h"

namespace bough::views {
namespace {

using bough::sharing::LoopPattern;
using bough::sharing::MasterWorker;
using bough::sharing::Phase;
using bough::sharing::Pipeline;
using bough::sharing::Stage;
using bough::sharing::Unknown;
using bough::sharing::Verdict;
using bough::sharing::Worker;

void writeVerdict(JsonWriter &json, const Verdict &verdict) {
  json.field("pattern", verdict.pattern);
  json.field("confidence", verdict.confidence);
  if (verdict.pattern == Unknown && !verdict.closest.empty())
    json.field("closest", verdict.closest);
  json.field("evidence", verdict.evidence);
}

void writePipeline(JsonWriter &json, const Pipeline &pipeline) {
  json.objects("stages", pipeline.stages, [&](const Stage &stage) {
    json.list("threads", stage.threads);
    json.field("bytes_to_next", stage.bytesToNext);
    if (stage.cpuNanos != 0)
      json.field("cpu", stage.cpuNanos);
  });
  json.field("forward_share", pipeline.forwardShare);
  if (pipeline.bottleneck) {
    json.field("bottleneck", *pipeline.bottleneck);
    json.field("balance", pipeline.balance);
    json.field("speedup", pipeline.speedUp());
  }
}

void writeMasterWorker(JsonWriter &json, const MasterWorker &found) {
  json.field("master", found.master);
  json.objects("workers", found.workers, [&](const Worker &worker) {
    json.field("thread", worker.thread);
    json.field("bytes_out", worker.bytesOut);
    json.field("bytes_back", worker.bytesBack);
  });
  json.field("bytes_out", found.bytesOut);
  json.field("bytes_back", found.bytesBack);
  json.field("balance", found.balance);
}

} // namespace

PatternDetails patternDetails(const Profile &profile,
                              const Selection &selection) {
  PatternDetails view;
  const bough::sharing::Sharing shared =
      selectSharing(profile, selection, view);
  // If the filters leave only a few words for each thread, out of much more
  // traffic, that must not be mistaken for independent threads.
  const MetricId metric = profile.findMetric(metrics::Communicated.name);
  const Value whole = metric ? profile.total(metric) : 0;
  if (view.limitation.empty() && 20 * view.bytes < whole &&
      view.bytes < 256 * Value(view.threads)) {
    view.found.program.evidence =
        "The filters leave too little of the traffic to tell.";
    return view;
  }
  view.found = findPatterns(view.profile, shared);
  view.isUnstructured = isUnstructured(shared);
  return view;
}

Patterns patterns(const Profile &profile, const Selection &selection) {
  return patternDetails(profile, selection);
}

void writeJson(std::ostream &out, const Patterns &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    writeSummary(json, view);
    writeVerdict(json, view.found.program);
    json.objects("loops", view.found.loops, [&](const LoopPattern &loop) {
      json.frame(loop.loop);
      json.owner(loop.loop);
      json.field("bytes", loop.bytes);
      writeVerdict(json, loop.verdict);
    });
    json.objects("phases", view.found.phases, [&](const Phase &phase) {
      json.frame(phase.frame);
      json.owner(phase.frame);
      json.field("bytes", phase.bytes);
      json.field("work", phase.work);
      writeVerdict(json, phase.verdict);
    });
    const auto writeIfFound = [&](const char *key, const auto &found,
                                  auto writeFields) {
      if (found)
        json.key(key).object([&] { writeFields(json, *found); });
      else
        json.key(key).null();
    };
    writeIfFound("pipeline", view.found.pipeline, writePipeline);
    writeIfFound("master_worker", view.found.masterWorker, writeMasterWorker);
  });
}

} // namespace bough::views
