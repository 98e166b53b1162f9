#include "bough/views/Patterns.h"

#include "sharing/Patterns.h"
#include "views/SharedData.h"

namespace bough::views {
namespace {

using bough::sharing::LoopPattern;
using bough::sharing::MasterWorker;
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

Patterns patterns(const Profile &profile, const Selection &selection) {
  Patterns view;
  const bough::sharing::Sharing shared =
      selectSharing(profile, selection, view);
  view.found = findPatterns(view.profile, shared);
  return view;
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
