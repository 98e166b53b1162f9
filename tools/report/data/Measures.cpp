#include "Measures.h"

#include "FrameTable.h"
#include "Ranking.h"
#include "bough/views/Advice.h"
#include "bough/views/Leaks.h"

namespace bough::report {

void addMemory(Parts &parts, const std::string &name, const Profile &summed,
               const Nomenclature &names) {
  if (!summed.findMetric(metrics::Allocated.name))
    return;
  // Other tools measure what was allocated, but not what is still held.
  views::Leaks leaks;
  if (summed.findMetric(metrics::Leaked.name))
    leaks = views::leaks(summed, asItIs(summed));
  FrameTable frames(summed);
  parts.add("memory/" + name, [&](JsonWriter &json) {
    json.field("count", leaks.program.size());
    json.objects("leaks", firstFindings(leaks.program), [&](const auto &held) {
      json.field("bytes", held.bytes);
      json.field("blocks", held.blocks);
      frames.writePath(json, "path", held.context);
    });
    frames.write(json, names);
  });
}

void addAdvice(Parts &parts, const Profile &profile,
               const views::Selection &selection, Mentions &mentions) {
  if (!profile.hasContexts() || !profile.findMetric(metrics::Cpu.name))
    return;
  const views::Advice advice = views::advise(profile, selection);
  if (advice.findings.empty())
    return;
  FrameTable frames(advice.profile);
  parts.add("advice", [&](JsonWriter &json) {
    json.objects("findings", firstFindings(advice.findings),
                 [&](const auto &it) {
                   mentions.emplace(it.file, it.line);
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
