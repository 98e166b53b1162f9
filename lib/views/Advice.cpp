#include "bough/views/Advice.h"

#include "bough/Traversal.h"
#include "bough/views/Locks.h"
#include "import/Remarks.h"
#include "support/Quantities.h"
#include "support/Text.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace bough::views {
namespace {

using Finding = Advice::Finding;

/// A smaller gain than this is not worth the reader's time.
constexpr double SmallestShare = 0.02;
constexpr Value FewestAllocations = 1000, FewestCalls = 100'000;
/// A loop with fewer iterations is not why something happens often.
constexpr Value FewestIterations = 100;
/// A function is tiny if it takes less than this, since the call itself is then
/// a good part of its time.
constexpr double TinyNanos = 10;
/// What gains are estimated from: the time of a call and its return, that of an
/// allocation and its release, and the iterations that a vector does at once.
constexpr double CallNanos = 2, AllocationNanos = 20, Lanes = 4;

bool isAllocator(const Frame &frame) {
  static const std::set<std::string, std::less<>> names{
      "aligned_alloc", "calloc",         "free",    "malloc",
      "memalign",      "posix_memalign", "realloc", "reallocarray"};
  // These are the mangled forms of `new` and `delete`.
  const std::string_view start = std::string_view(frame.name).substr(0, 4);
  const bool isOperator =
      start == "_Znw" || start == "_Zna" || start == "_Zdl" || start == "_Zda";
  return !frame.isScope() && (isOperator || names.contains(frame.name));
}

/// The inclusive CPU time of each context, but for that of the frames that
/// `isLeftOut` and of all below them.
template <typename Test>
Column<ContextId, Value> cpuWithout(const Profile &profile, Test isLeftOut) {
  Column<ContextId, Value> cpu =
      profile.self(profile.metric(metrics::Cpu.name));
  for (ContextId context : profile.contextsBottomUp())
    if (isLeftOut(profile.frame(context)))
      cpu[context] = 0;
    else
      cpu[profile.parent(context)] += cpu[context];
  return cpu;
}

bool isProfiler(const Frame &frame) { return frame.name == "[profiler]"; }

class Adviser {
public:
  /// The plain build does not spend the profiler's time, and so cannot save it.
  explicit Adviser(const Profile &profile)
      : profile(profile), cpu(cpuWithout(profile, isProfiler)),
        total(std::max<Value>(cpu[Root], 1)) {}

  void allocations() {
    struct Place {
      Value count = 0, nanos = 0;
      std::map<ContextId, Value> counts;
    };
    std::map<FrameId, Place> places;
    const Column<ContextId, ContextId> blamed = blameForAllocations();
    Column<ContextId, char> inAllocator(profile.size());
    bool isMeasured = false;
    for (ContextId context : profile.contexts()) {
      const bool enters = !inAllocator[profile.parent(context)] &&
                          isAllocator(profile.frame(context));
      inAllocator[context] = enters || inAllocator[profile.parent(context)];
      const Value count = self(metrics::Allocations, context),
                  nanos = enters ? cpu[context] : 0;
      if (blamed[context] == Root || (!count && !nanos))
        continue;
      Place &place = places[profile.frameId(blamed[context])];
      place.count += count;
      place.counts[blamed[context]] += count;
      place.nanos += nanos;
      isMeasured |= nanos > 0;
    }

    for (const auto &[frame, place] : places) {
      if (place.count < FewestAllocations)
        continue;
      double whole = 0;
      Value entries = 0, iterations = 0;
      for (const auto &[context, count] : place.counts) {
        whole += double(cpu[context]);
        entries += self(metrics::Calls, context);
        iterations += self(metrics::Iterations, context);
      }
      const double nanos =
          isMeasured ? double(place.nanos)
                     : std::min(whole, AllocationNanos * double(place.count));
      const ContextId busiest =
          std::ranges::max_element(place.counts, {}, [](const auto &entry) {
            return entry.second;
          })->first;
      // Memory that is reused is still allocated each time the loop is reached.
      if (profile.frames()[frame].kind == FrameKind::Loop)
        add("allocation-in-loop", busiest,
            nanos *
                (1 - double(entries) / double(std::max<Value>(iterations, 1))),
            fmt::format("{} allocations in {} iterations", grouped(place.count),
                        grouped(iterations)),
            "reuse the memory, or reserve it before the loop");
      else
        add("frequent-allocation", busiest, nanos,
            grouped(place.count) + " allocations",
            "take the memory from a pool or an arena");
    }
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

  /// Finds tiny functions that were not inlined. A sample shows a real call if
  /// its machine function is the frame's own.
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
        add("not-inlined", hottest[frame],
            std::min(double(outOfLine[frame]),
                     CallNanos * double(calls[frame])),
            fmt::format("{} calls of {:.1f} ns each, and it is not inlined",
                        grouped(calls[frame]), each),
            "define it where its callers see it, or build with -flto");
  }

  /// Vectors do not speed up the libraries that a loop calls.
  void scalarLoops(const MissedLoops &missed) {
    const Column<ContextId, Value> own =
        cpuWithout(profile, [](const Frame &frame) {
          return frame.kind == FrameKind::Placeholder || frame.file.empty();
        });
    for (ContextId context : profile.contexts()) {
      const Frame &loop = profile.frame(context);
      const auto reason =
          missed.find({std::string(baseName(loop.file)), loop.line});
      const Value iterations = self(metrics::Iterations, context);
      if (loop.kind != FrameKind::Loop || reason == missed.end() ||
          iterations < FewestIterations ||
          double(iterations) < Lanes * double(self(metrics::Calls, context)) ||
          holdsLoop(context))
        continue;
      add("not-vectorized", context, double(own[context]) * (1 - 1 / Lanes),
          fmt::format("{} iterations, not vectorized: {}", grouped(iterations),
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
  /// For each context, what to change if it allocates: the user's innermost
  /// loop that really repeats, if that allocates in many of its iterations, and
  /// otherwise the user's innermost function.
  Column<ContextId, ContextId> blameForAllocations() const {
    Column<ContextId, ContextId> loop(profile.size(), Root), blamed(loop);
    Column<ContextId, Value> counts(profile.size());
    for (ContextId context : profile.contexts()) {
      const Frame &frame = profile.frame(context);
      const Value iterations = self(metrics::Iterations, context);
      const bool repeats = frame.kind == FrameKind::Loop && !frame.system &&
                           iterations >= FewestIterations &&
                           iterations / 2 >= self(metrics::Calls, context);
      loop[context] = repeats ? context : loop[profile.parent(context)];
      blamed[context] = frame.kind == FrameKind::Function && !frame.system &&
                                !frame.file.empty() && !isAllocator(frame)
                            ? context
                            : blamed[profile.parent(context)];
      counts[loop[context]] += self(metrics::Allocations, context);
    }
    for (ContextId context : profile.contexts())
      if (loop[context] != Root &&
          counts[loop[context]] >= self(metrics::Iterations, loop[context]) / 4)
        blamed[context] = loop[context];
    return blamed;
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

  void add(std::string kind, ContextId context, double nanos,
           std::string evidence, std::string remedy, double whole = 0) {
    const double share = nanos / std::max<double>(whole, total);
    if (share >= SmallestShare && context != Root)
      findings.push_back({std::move(kind), context, profile.frame(context).file,
                          profile.frame(context).line, share,
                          std::move(evidence), std::move(remedy),
                          Value(nanos)});
  }

  const Profile &profile;
  const Column<ContextId, Value> cpu;
  const double total;
  std::vector<Finding> findings;
};

/// What `context` of `whole` has become in `part`, from whose stacks frames
/// have been taken off. None if its own frame is among those.
ContextId counterpart(const Profile &whole, ContextId context,
                      const Profile &part) {
  const auto identity = [](const Frame &frame) {
    return std::tie(frame.kind, frame.name, frame.file, frame.line, frame.nest);
  };
  std::vector<ContextId> path;
  for (ContextId above : PathToRoot(whole, context))
    path.push_back(above);
  ContextId reached = Root, found;
  for (ContextId step : std::views::reverse(path)) {
    found = {};
    for (ContextId child : Children(part, reached))
      if (identity(part.frame(child)) == identity(whole.frame(step)))
        found = child;
    if (found)
      reached = found;
  }
  return found;
}

} // namespace

Advice advise(const Profile &profile, const Selection &selection,
              std::span<const std::string> remarks) {
  const Needs needs{&metrics::Cpu, Advice::UsualSystem};
  Advice view{select(profile, selection, needs)};

  // A frame that is taken off leaves its cost to the one above, which is not to
  // be blamed for it. So the search is made with all frames in place.
  Selection unhidden = selection;
  unhidden.hide.clear();
  unhidden.system = SystemFrames::Show;
  unhidden.loops = true;
  unhidden.depth = 0;
  const Profile whole = select(profile, unhidden, needs).profile;
  Adviser adviser(whole);
  adviser.allocations();
  adviser.tinyFunctions();
  adviser.scalarLoops(readMissedLoops(remarks));

  // Locks need no such care, since a wait is for the same lock whichever frames
  // are shown.
  Adviser ofLocks(view.profile);
  ofLocks.contendedLocks();
  view.findings = ofLocks.finish();

  std::size_t hidden = 0;
  for (Finding &finding : adviser.finish())
    if ((finding.context = counterpart(whole, finding.context, view.profile)))
      view.findings.push_back(std::move(finding));
    else
      ++hidden;
  std::ranges::stable_sort(view.findings, std::greater(), &Finding::share);
  if (hidden > 0)
    view.profile.metadata().warnings.insert(
        fmt::format("left out {} in frames that the filters have taken off",
                    counted(hidden, "finding")));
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
      json.field("gain", finding.gain);
      json.field("evidence", finding.evidence);
      json.field("remedy", finding.remedy);
    });
  });
}

} // namespace bough::views
