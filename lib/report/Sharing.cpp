#include "report/Sharing.h"

#include "report/FrameTable.h"
#include "report/Ranking.h"
#include "sharing/Patterns.h"

namespace bough::report {
namespace {

using namespace sharing;

void writeScope(JsonWriter &json, const Traffic &traffic, std::size_t threads,
                const Verdict &verdict) {
  Matrix matrix = traffic.matrix(threads);
  json.field("bytes", traffic.bytes);
  json.field("imbalance", matrix.imbalance());
  json.field("pattern", verdict.pattern);
  json.field("confidence", verdict.confidence);
  json.key("cells").array([&] {
    for (std::size_t writer = 0; writer < threads; ++writer)
      for (std::size_t reader = 0; reader < threads; ++reader)
        if (matrix[writer][reader] != 0)
          json.array([&] {
            json.value(writer);
            json.value(reader);
            json.value(matrix[writer][reader]);
          });
  });
}

void writeLoops(JsonWriter &json, const Profile &profile, const Sharing &shared,
                const Findings &findings) {
  std::map<FrameId, Traffic> traffic = trafficByLoop(profile, shared);
  std::vector<FrameId> loops;
  loops.reserve(traffic.size());
  for (const auto &[loop, ignored] : traffic)
    loops.push_back(loop);
  std::ranges::stable_sort(loops, std::greater(),
                           [&](FrameId loop) { return traffic[loop].bytes; });

  FrameTable frames(profile);
  json.field("loopCount", loops.size());
  json.objects("loops", firstFindings(loops), [&](FrameId loop) {
    auto found = std::ranges::find(findings.loops, loop, &LoopPattern::loop);
    json.field("frame", frames.row(loop));
    writeScope(json, traffic[loop], shared.threads,
               found == findings.loops.end() ? Verdict() : found->verdict);
  });
  frames.write(json);
}

void writePipeline(JsonWriter &json, const Pipeline &pipeline) {
  json.objects("stages", pipeline.stages, [&](const Stage &stage) {
    json.list("threads", stage.threads);
    json.field("bytesToNext", stage.bytesToNext);
    json.field("nanosPerThread", stage.nanosPerThread());
  });
  if (pipeline.bottleneck) {
    json.field("bottleneck", *pipeline.bottleneck);
    json.field("speedUp", pipeline.speedUp());
  }
}

void writeMaster(JsonWriter &json, const MasterWorker &found) {
  json.field("thread", found.master);
  writeColumn(json, "workers", found.workers, &Worker::thread);
  json.field("bytesOut", found.bytesOut);
  json.field("bytesBack", found.bytesBack);
}

} // namespace

void addSharing(Parts &parts, const Profile &profile) {
  if (!hasSharing(profile))
    return;
  Sharing shared = analyze(profile);
  Findings findings = findPatterns(profile, shared);
  parts.add("sharing", [&](JsonWriter &json) {
    json.field("threads", shared.threads);
    json.field("exact", shared.exact);
    json.field("limitation", shared.limitation());
    json.key("program").object([&] {
      writeScope(json, shared.program, shared.threads, findings.program);
    });
    writeLoops(json, profile, shared, findings);
    if (findings.pipeline)
      json.key("pipeline").object([&] {
        writePipeline(json, *findings.pipeline);
      });
    if (findings.masterWorker)
      json.key("master").object(
          [&] { writeMaster(json, *findings.masterWorker); });
    json.objects("falseSharing", firstFindings(shared.falseSharing),
                 [&](const FalseSharing &pair) {
                   json.field("accesses", pair.accesses);
                   json.list("threads", pair.threads);
                   json.objects("lines", std::array{pair.first, pair.second},
                                [&](const SourceLine &source) {
                                  json.field("file", source.file);
                                  json.field("line", source.line);
                                });
                 });
  });
}

} // namespace bough::report
