#include "Measures.h"

#include "FrameTable.h"
#include "Ranking.h"
#include "bough/views/Advice.h"
#include "bough/views/Leaks.h"
#include "bough/views/Locks.h"
#include "bough/views/Threads.h"

namespace bough::report {

constexpr std::size_t MostLives = 1000;

static void writeLives(JsonWriter &json, views::Threads threads) {
  const Profile &profile = threads.profile;
  std::vector<views::Threads::Row> &lives = threads.rows;
  FrameTable frames(profile);
  json.field("count", lives.size());
  lives.resize(std::min(lives.size(), MostLives));
  json.objects("lives", lives, [&](const views::Threads::Row &life) {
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
    json.field("utilisation", life.utilisation);
    json.field("waited", life.waited);
    json.objects("waits", life.waits, [&](const views::Threads::Wait &wait) {
      json.field("kind", wait.kind);
      json.field("start", wait.start);
      json.field("nanos", wait.nanos);
    });
  });
  frames.write(json);
}

static void writeContention(JsonWriter &json, const views::Locks &locks) {
  FrameTable frames(locks.profile);
  json.field("deadlocks", locks.deadlocks.size());
  json.field("cycles", locks.cycles.size());
  json.field("count", locks.contention.size());
  json.objects("objects", firstFindings(locks.contention), [&](const auto &it) {
    json.field("kind", it.kind);
    json.field("object", it.object);
    json.field("waits", it.waits);
    json.field("nanos", it.nanos);
    frames.writePath(json, "path",
                     it.contexts.empty() ? Root : it.contexts.front().first);
  });
  frames.write(json);
}

void addThreads(Parts &parts, const Profile &profile,
                const views::Selection &selection) {
  parts.add("threads", [&](JsonWriter &json) {
    writeLives(json, views::threads(profile, selection));
    if (profile.findMetric(metrics::Waited.name))
      json.key("contention").object([&] {
        writeContention(json, views::locks(profile, selection));
      });
  });
}

void addMemory(Parts &parts, const Profile &summed) {
  if (!summed.findMetric(metrics::Allocated.name))
    return;
  // Other tools measure what was allocated, but not what is still held.
  views::Leaks leaks;
  if (summed.findMetric(metrics::Leaked.name))
    leaks = views::leaks(summed, asItIs(summed));
  FrameTable frames(summed);
  parts.add("memory", [&](JsonWriter &json) {
    json.field("count", leaks.program.size());
    json.objects("leaks", firstFindings(leaks.program), [&](const auto &held) {
      json.field("bytes", held.bytes);
      json.field("blocks", held.blocks);
      frames.writePath(json, "path", held.context);
    });
    frames.write(json);
  });
}

void addAdvice(Parts &parts, const Profile &summed) {
  std::vector<views::Advice::Finding> findings;
  if (summed.hasContexts() && summed.findMetric(metrics::Cpu.name))
    findings = views::advise(summed, asItIs(summed)).findings;
  if (findings.empty())
    return;
  FrameTable frames(summed);
  parts.add("advice", [&](JsonWriter &json) {
    json.objects("findings", firstFindings(findings), [&](const auto &it) {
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
