#include "report/Measures.h"

#include "measure/Advice.h"
#include "measure/Leaks.h"
#include "measure/Locks.h"
#include "measure/Threads.h"
#include "measure/Vocabulary.h"
#include "report/FrameTable.h"
#include "report/Ranking.h"

namespace bough::report {

constexpr std::size_t MostLives = 1000;

static void writeLives(JsonWriter &json, const Profile &profile) {
  std::vector<ThreadLife> lives = threadLives(profile);
  FrameTable frames(profile);
  json.field("count", lives.size());
  lives.resize(std::min(lives.size(), MostLives));
  json.objects("lives", lives, [&](const ThreadLife &life) {
    const Thread &thread = profile.threads()[life.thread];
    json.field("id", life.thread.index);
    json.field("tid", thread.tid);
    json.field("name", thread.name);
    json.field("summed", thread.summedThreads);
    if (life.routine)
      json.field("routine", frames.row(profile.frameId(life.routine)));
    json.field("start", life.start);
    json.field("end", life.end);
    json.field("cpu", thread.cpuNanos);
    json.field("utilisation", life.utilisation(profile));
    json.field("waited", life.waited);
    json.objects("waits", life.waits, [&](const ThreadLife::Wait &wait) {
      json.field("kind", wait.kind);
      json.field("start", wait.start);
      json.field("nanos", wait.nanos);
    });
  });
  frames.write(json);
}

static void writeContention(JsonWriter &json, const Profile &summed) {
  std::vector<Contention> objects = contention(summed);
  FrameTable frames(summed);
  json.field("deadlocks", standstill(summed).deadlocks.size());
  json.field("cycles", lockOrderCycles(summed).size());
  json.field("count", objects.size());
  json.objects("objects", firstFindings(objects), [&](const Contention &it) {
    json.field("kind", it.kind);
    json.field("object", it.object);
    json.field("waits", it.waits);
    json.field("nanos", it.nanos);
    frames.writePath(json, "path",
                     it.contexts.empty() ? Root : it.contexts.front().first);
  });
  frames.write(json);
}

void addThreads(Parts &parts, const Profile &profile, const Profile &summed) {
  if (profile.threads().empty())
    return;
  parts.add("threads", [&](JsonWriter &json) {
    writeLives(json, profile);
    if (profile.findMetric(metrics::Waited.name))
      json.key("contention").object([&] { writeContention(json, summed); });
  });
}

void addMemory(Parts &parts, const Profile &summed) {
  if (!summed.findMetric(metrics::Allocated.name))
    return;
  Leaks leaks = findLeaks(summed);
  FrameTable frames(summed);
  parts.add("memory", [&](JsonWriter &json) {
    json.field("count", leaks.program.size());
    json.objects("leaks", firstFindings(leaks.program), [&](const Held &held) {
      json.field("bytes", held.bytes);
      json.field("blocks", held.blocks);
      frames.writePath(json, "path", held.context);
    });
    frames.write(json);
  });
}

void addAdvice(Parts &parts, const Profile &summed) {
  std::vector<Finding> findings;
  if (summed.hasContexts())
    findings = advise(summed);
  if (findings.empty())
    return;
  FrameTable frames(summed);
  parts.add("advice", [&](JsonWriter &json) {
    json.objects("findings", firstFindings(findings), [&](const Finding &it) {
      json.field("file", it.file);
      json.field("line", it.line);
      json.field("share", it.share);
      json.field("evidence", it.evidence);
      json.field("remedy", it.remedy);
      frames.writePath(json, "path", it.context);
    });
    frames.write(json);
  });
}

} // namespace bough::report
