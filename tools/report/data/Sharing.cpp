#include "Sharing.h"

#include "FrameTable.h"
#include "Ranking.h"
#include "bough/views/Patterns.h"

namespace bough::report {
namespace {

using namespace sharing;

void writeVerdict(JsonWriter &json, const Verdict &verdict) {
  json.field("pattern", verdict.pattern);
  json.field("confidence", verdict.confidence);
  json.field("evidence", verdict.evidence);
}

void writeScope(JsonWriter &json, const views::Sharing::Traffic &traffic,
                const Verdict &verdict) {
  json.field("bytes", traffic.bytes);
  json.field("imbalance", traffic.imbalance);
  writeVerdict(json, verdict);
  json.key("cells").array([&] {
    for (const views::Sharing::Traffic::Cell &cell : traffic.cells)
      json.array([&] {
        json.value(cell.writer);
        json.value(cell.reader);
        json.value(cell.bytes);
      });
  });
}

void writeParts(JsonWriter &json, const views::Sharing &shared,
                const Findings &findings) {
  FrameTable frames(shared.profile);
  json.field("loopCount", shared.loops.size());
  json.objects("loops", firstFindings(shared.loops), [&](const auto &row) {
    auto found =
        std::ranges::find(findings.loops, row.loop, &LoopPattern::loop);
    json.field("frame", frames.row(row.loop));
    writeScope(json, row.traffic,
               found == findings.loops.end() ? Verdict() : found->verdict);
  });
  json.objects("phases", findings.phases, [&](const Phase &phase) {
    json.field("frame", frames.row(phase.frame));
    json.field("bytes", phase.bytes);
    writeVerdict(json, phase.verdict);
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

void addSharing(Parts &parts, const Profile &profile, Mentions &mentions) {
  if (!profile.findMetric(metrics::Communicated.name))
    return;
  views::Sharing shared;
  try {
    shared = views::sharing(profile, asItIs(profile));
  } catch (const Error &) {
    return; // An export keeps the metric, but not who passed data to whom.
  }
  Findings findings = views::patterns(profile, asItIs(profile)).found;
  parts.add("sharing", [&](JsonWriter &json) {
    json.field("threads", shared.threads);
    json.field("exact", shared.exact);
    json.field("limitation", shared.limitation);
    json.key("program").object(
        [&] { writeScope(json, shared.program, findings.program); });
    writeParts(json, shared, findings);
    if (findings.pipeline)
      json.key("pipeline").object([&] {
        writePipeline(json, *findings.pipeline);
      });
    if (findings.masterWorker)
      json.key("master").object(
          [&] { writeMaster(json, *findings.masterWorker); });
    json.objects("falseSharing", firstFindings(shared.falseSharing),
                 [&](const auto &pair) {
                   json.field("accesses", pair.accesses);
                   json.list("threads", pair.threads);
                   json.objects("lines", std::array{pair.first, pair.second},
                                [&](const views::Sharing::Line &source) {
                                  mentions.emplace(source.file, source.line);
                                  json.field("file", source.file);
                                  json.field("line", source.line);
                                });
                 });
  });
}

} // namespace bough::report
