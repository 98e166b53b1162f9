#include "bough/views/Advice.h"

#include "bough/Traversal.h"
#include "bough/views/Locks.h"
#include "import/Remarks.h"
#include "support/Quantities.h"
#include "support/Text.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <fmt/core.h>

namespace bough::views {
namespace {

using Finding = Advice::Finding;

/// Less of the time than this is not worth the reader's.
constexpr double SmallestShare = 0.02;
constexpr Value FewestAllocations = 1000, FewestCalls = 100'000;
/// A call itself takes a good part of this.
constexpr double TinyNanos = 10;

class Adviser {
public:
  explicit Adviser(const Profile &profile)
      : profile(profile), cpu(inclusive(metrics::Cpu)),
        total(std::max<Value>(cpu[Root], 1)) {}

  /// The user's innermost loop around each allocation is the one to change.
  void allocationsInLoops() {
    std::map<ContextId, Value> byLoop;
    for (ContextId context : profile.contexts())
      if (const Value count = self(metrics::Allocations, context))
        for (ContextId above : PathToRoot(profile, context))
          if (profile.frame(above).kind == FrameKind::Loop &&
              !profile.frame(above).system) {
            byLoop[above] += count;
            break;
          }
    for (const auto &[loop, count] : byLoop)
      if (const Value iterations = self(metrics::Iterations, loop);
          count >= FewestAllocations && iterations > 1 &&
          count >= iterations / 4)
        add("allocation-in-loop", loop, cpu[loop],
            fmt::format("{} allocations in {} iterations", grouped(count),
                        grouped(iterations)),
            "reuse the memory, or reserve it before the loop");
  }

  void contendedLocks() {
    if (!profile.findMetric(metrics::Waited.name))
      return;
    const Locks waits = locks(profile, {.system = SystemFrames::Show});
    for (const Locks::Contention &lock : waits.contention)
      if (lock.isLock())
        add("contended-lock", ownCode(lock.contexts.front().first), lock.nanos,
            fmt::format("threads waited {} for {} {}, {}",
                        formatNanos(lock.nanos), lock.kind, lock.object,
                        counted(lock.waits, "time")),
            "hold it for less, or split what it guards", lock.nanos + total);
  }

  /// A sample whose machine function is the frame itself shows a real call.
  void tinyFunctions() {
    const MetricId metric = profile.findMetric(metrics::Cpu.name);
    Column<FrameId, Value> outOfLine(profile.frames().size()), time(outOfLine),
        calls(outOfLine);
    for (const LocatedValue &row : profile.locatedValues())
      if (row.metric == metric && row.context != Root &&
          profile.locations()[row.location].symbol ==
              profile.frame(row.context).name)
        outOfLine[profile.frameId(row.context)] += row.value;
    Column<FrameId, ContextId> hottest(outOfLine.size());
    for (ContextId context : profile.contexts()) {
      const FrameId frame = profile.frameId(context);
      time[frame] += cpu[context];
      calls[frame] += self(metrics::Calls, context);
      if (!hottest[frame] || cpu[context] > cpu[hottest[frame]])
        hottest[frame] = context;
    }
    // Recursion cannot be inlined away.
    for (const CrossCall &call : profile.crossCalls())
      calls[profile.frameId(call.callee)] = 0;
    for (FrameId frame : outOfLine.ids())
      if (const double each =
              double(time[frame]) / std::max<Value>(calls[frame], 1);
          profile.frames()[frame].kind == FrameKind::Function &&
          calls[frame] >= FewestCalls && each < TinyNanos)
        add("not-inlined", hottest[frame], outOfLine[frame],
            fmt::format("{} calls of {:.1f} ns each, and it is not inlined",
                        grouped(calls[frame]), each),
            "define it where its callers see it, or build with -flto");
  }

  void scalarLoops(const MissedLoops &missed) {
    for (ContextId context : profile.contexts()) {
      const Frame &loop = profile.frame(context);
      const auto reason =
          missed.find({std::string(baseName(loop.file)), loop.line});
      if (loop.kind != FrameKind::Loop || reason == missed.end() ||
          holdsLoop(context))
        continue;
      add("not-vectorized", context, cpu[context],
          fmt::format("{} iterations, not vectorized: {}",
                      grouped(self(metrics::Iterations, context)),
                      reason->second),
          "remove that obstacle, if the loop's iterations are independent");
    }
  }

  /// One finding of a kind for each place, that of its heaviest context.
  std::vector<Finding> finish() {
    std::ranges::stable_sort(findings, std::greater(), &Finding::share);
    std::set<std::pair<std::string, FrameId>> seen;
    std::erase_if(findings, [&](const Finding &finding) {
      return !seen.emplace(finding.kind, profile.frameId(finding.context))
                  .second;
    });
    return std::move(findings);
  }

private:
  Column<ContextId, Value> inclusive(const Metric &metric) const {
    const MetricId id = profile.findMetric(metric.name);
    return id ? profile.inclusive(id)
              : Column<ContextId, Value>(profile.size());
  }

  Value self(const Metric &metric, ContextId context) const {
    const MetricId id = profile.findMetric(metric.name);
    return id ? profile.self(id)[context] : 0;
  }

  bool holdsLoop(ContextId top) const {
    for (ContextId context : PreOrder(profile, top))
      if (profile.frame(context).kind == FrameKind::Loop)
        return true;
    return false;
  }

  ContextId ownCode(ContextId context) const {
    for (ContextId above : PathToRoot(profile, context))
      if (!profile.frame(above).system)
        return above;
    return context;
  }

  void add(std::string kind, ContextId context, Value nanos,
           std::string evidence, std::string remedy, double whole = 0) {
    const double share = nanos / std::max<double>(whole, total);
    if (share >= SmallestShare && context != Root)
      findings.push_back({std::move(kind), context, profile.frame(context).file,
                          profile.frame(context).line, share,
                          std::move(evidence), std::move(remedy)});
  }

  const Profile &profile;
  const Column<ContextId, Value> cpu;
  const double total;
  std::vector<Finding> findings;
};

} // namespace

Advice advise(const Profile &profile, const Selection &selection,
              std::span<const std::string> remarks) {
  Advice view{select(profile, selection, {&metrics::Cpu, Advice::UsualSystem})};
  Adviser adviser(view.profile);
  adviser.allocationsInLoops();
  adviser.contendedLocks();
  adviser.tinyFunctions();
  adviser.scalarLoops(readMissedLoops(remarks));
  view.findings = adviser.finish();
  return view;
}

void writeJson(std::ostream &out, const Advice &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.objects("findings", view.findings, [&](const Finding &finding) {
      json.field("kind", finding.kind);
      json.field("file", finding.file);
      json.field("line", finding.line);
      json.path(finding.context);
      json.field("share", finding.share);
      json.field("evidence", finding.evidence);
      json.field("remedy", finding.remedy);
    });
  });
}

} // namespace bough::views
