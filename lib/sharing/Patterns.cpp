#include "sharing/Patterns.h"

#include "sharing/Structure.h"
#include "sharing/Verdicts.h"

#include <algorithm>
#include <cmath>

namespace bough::sharing {
namespace {

using Verdicts = std::map<FrameId, Verdict>;

/// The error of a sample, as a share of some of its bytes.
double errorOf(const Scope &scope, const Sharing &sharing) {
  return sharing.errorBytes /
         std::sqrt(double(scope.traffic.bytes) * sharing.program.bytes);
}

Verdicts judgeParts(const Scopes &scopes, const Statistics &program,
                    const Sharing &sharing) {
  Verdicts verdicts;
  for (const auto &[frame, scope] : scopes.frames) {
    if (!isWorthJudging(scope, scopes))
      continue;
    const Statistics part(scope, sharing.threads);
    const Question question{program, &part};
    verdicts[frame] =
        verdictOf(question, classify(question), errorOf(scope, sharing));
  }
  return verdicts;
}

std::vector<LoopPattern> listLoops(const Profile &profile, const Scopes &scopes,
                                   const Verdicts &verdicts) {
  std::vector<LoopPattern> loops;
  for (const auto &[frame, verdict] : verdicts)
    if (const Value bytes = scopes.frames.at(frame).traffic.bytes;
        profile.frames()[frame].kind == FrameKind::Loop &&
        bytes >= scopes.program.traffic.bytes / 20)
      loops.push_back({frame, bytes, verdict});
  std::ranges::stable_sort(loops, std::greater(), &LoopPattern::bytes);
  return loops;
}

/// The phases are the outermost of the heavy parts that have a pattern, and
/// hold no such part with another.
std::vector<Phase> findPhases(const Profile &profile, const Sharing &sharing,
                              const Scopes &scopes, Verdicts verdicts) {
  constexpr double LeastWeight = 0.1;
  std::erase_if(verdicts, [&](const auto &entry) {
    return entry.second.pattern == Unknown ||
           scopes.weightOf(scopes.frames.at(entry.first)) < LeastWeight;
  });
  std::set<std::pair<FrameId, FrameId>> nested; // The outer one first.
  for (const auto &[context, traffic] : sharing.contexts)
    if (const FrameId inner = profile.frameId(context);
        verdicts.contains(inner))
      for (ContextId at = context; at != Root; at = profile.parent(at))
        if (const FrameId outer = profile.frameId(at);
            outer != inner && verdicts.contains(outer))
          nested.insert({outer, inner});

  std::set<FrameId> mixed, inside;
  for (const auto &[outer, inner] : nested)
    if (verdicts[outer].pattern != verdicts[inner].pattern)
      mixed.insert(outer);
  for (const auto &[outer, inner] : nested)
    // If two parts are each nested in the other, keep one of them.
    if (!mixed.contains(outer) &&
        (outer < inner || !nested.contains({inner, outer})))
      inside.insert(inner);

  std::vector<Phase> phases;
  std::set<std::string_view> patterns;
  for (const auto &[frame, verdict] : verdicts) {
    if (mixed.contains(frame) || inside.contains(frame))
      continue;
    const Scope &scope = scopes.frames.at(frame);
    phases.push_back(
        {frame, scope.traffic.bytes,
         scope.work.total() / std::max(scopes.program.work.total(), 1.0),
         verdict});
    patterns.insert(verdict.pattern);
  }
  std::ranges::stable_sort(phases, std::greater(), [&](const Phase &phase) {
    return scopes.weightOf(scopes.frames.at(phase.frame));
  });
  return patterns.size() > 1 ? phases : std::vector<Phase>();
}

} // namespace

bool isWorthJudging(const Scope &part, const Scopes &scopes) {
  // A loop that only picks up its arguments has no pattern.
  constexpr Value LeastBytes = 256;
  return part.traffic.bytes >= LeastBytes && scopes.weightOf(part) >= 0.05;
}

Findings findPatterns(const Profile &profile, const Sharing &sharing) {
  if (!sharing.limitation().empty())
    return {.program = {.evidence = sharing.limitation()}};
  if (sharing.program.bytes == 0 && !sharing.exact)
    return {.program = {.evidence = "The sample of pages has no traffic."}};
  if (sharing.program.bytes == 0)
    return {.program = {nameOf(Pattern::Independent),
                        nameOf(Pattern::Independent), 1,
                        "No thread read what another had written."}};

  const Scopes scopes(profile, sharing);
  const Statistics program(scopes.program, sharing.threads);
  const Answer answer = classify({program});
  Findings findings{
      verdictOf({program}, answer, errorOf(scopes.program, sharing))};

  // A wavefront in a grid flows forward too, and a matrix is dealt out by one
  // thread. So a structure is reported only where it is the pattern.
  Statistics agreed = program;
  agreed.hasPipeline &= answer.closest == Pattern::Pipeline;
  agreed.hasMaster &= answer.closest == Pattern::MasterWorker;
  if (agreed.hasPipeline)
    findings.pipeline = findPipeline(sharing.program, sharing.cpuNanos);
  if (agreed.hasMaster)
    findings.masterWorker = findMasterWorker(sharing.program, sharing.threads);

  const Verdicts parts = judgeParts(scopes, agreed, sharing);
  findings.loops = listLoops(profile, scopes, parts);
  findings.phases = findPhases(profile, sharing, scopes, parts);
  return findings;
}

bool isUnstructured(const Sharing &sharing) {
  if (!sharing.limitation().empty())
    return false;
  if (sharing.program.bytes == 0)
    return sharing.exact;
  return !findMasterWorker(sharing.program, sharing.threads) &&
         !findPipeline(sharing.program, sharing.cpuNanos);
}

} // namespace bough::sharing
