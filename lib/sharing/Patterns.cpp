#include "sharing/Patterns.h"

#include <algorithm>

namespace bough::sharing {

std::map<FrameId, Traffic> trafficByLoop(const Profile &profile,
                                         const Sharing &sharing) {
  std::map<FrameId, Traffic> sums;
  std::map<FrameId, ContextId> countedUntil;
  for (const auto &[context, traffic] : sharing.contexts) {
    if (profile.frame(context).kind != FrameKind::Loop)
      continue;
    const FrameId loop = profile.frameId(context);
    ContextId &end = countedUntil.try_emplace(loop, Root).first->second;
    if (context < end)
      continue;
    end = profile.subtreeEnd(context);
    sums[loop].add(traffic.inclusive);
    sums[loop].iterations += traffic.inclusive.iterations;
  }
  return sums;
}

/// A loop is judged over all its contexts, since the main thread reaches it
/// along another path than the threads that it has started.
static std::vector<LoopPattern> classifyLoops(const Profile &profile,
                                              const Sharing &sharing) {
  // A loop that only picks up its arguments has no pattern.
  constexpr Value LeastBytes = 256;
  std::vector<LoopPattern> loops;
  for (const auto &[loop, traffic] : trafficByLoop(profile, sharing))
    if (traffic.bytes >= std::max(sharing.program.bytes / 20, LeastBytes))
      loops.push_back(
          {loop, traffic.bytes, classify(traffic, sharing.threads)});
  std::ranges::stable_sort(loops, std::greater(), &LoopPattern::bytes);
  return loops;
}

Findings findPatterns(const Profile &profile, const Sharing &sharing) {
  if (!sharing.limitation().empty())
    return {};
  Findings findings{classify(sharing.program, sharing.threads),
                    findPipeline(sharing.program, sharing.cpuNanos),
                    std::nullopt, classifyLoops(profile, sharing)};
  // Passing an argument and a result makes no master.
  if (!findings.pipeline && findings.program.pattern != "independent")
    findings.masterWorker = findMasterWorker(sharing.program, sharing.threads);
  return findings;
}

} // namespace bough::sharing
