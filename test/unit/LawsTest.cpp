// What must hold for any profile, tried on random ones.

#include "Trees.h"
#include "bough/CallGraph.h"
#include "bough/Check.h"
#include "bough/Filter.h"
#include "bough/Merge.h"
#include "bough/Prune.h"
#include "bough/Stream.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace bough::test {
namespace {

/// Each byte is an event: enter one of a few functions, or a loop, or leave.
using Trace = std::vector<std::uint8_t>;

Profile profileOf(const Trace &trace,
                  const Placement &place = placeFoldingRecursion) {
  Builder builder;
  builder.metadata().runs.push_back({.startNanos = Value(trace.size()),
                                     .command = {"app", "two words"},
                                     .parameters = {{"n", "1"}}});
  MetricId wall = builder.metric(metrics::Wall);
  builder.metric(metrics::Calls);
  std::vector<Stream> threads;
  for (Value tid : {1, 2})
    threads.emplace_back(builder, Stream::Options{builder.thread({.tid = tid}),
                                                  MetricId(), place});
  for (std::uint8_t event : trace) {
    Stream &stream = threads[event & 1];
    int choice = (event >> 1) % 8;
    ContextId caller = stream.current();
    if (choice < 5) {
      stream.enter(builder.frame({.name = std::string(1, 'a' + choice),
                                  .line = event,
                                  .system = choice > 2}));
    } else if (caller == Root) {
      continue;
    } else if (FrameId frame = builder.frameId(caller);
               choice == 5 && !builder.frames()[frame].isScope()) {
      stream.enter(builder.frame(
          {.kind = FrameKind::Loop, .owner = frame, .nest = "1"}));
    } else {
      stream.exit();
      continue;
    }
    builder.add(stream.current(), wall, event);
    builder.locate(stream.current(), {.line = event % 3U}, wall, event);
    builder.attach({stream.current(), caller, "bucket", {char(event % 4)}});
  }
  return std::move(builder).finish();
}

Value attachedWeight(const Profile &profile) {
  Value sum = 0;
  for (const Attachment &attachment : profile.attachments())
    sum += attachment.weight;
  return sum;
}

RC_GTEST_PROP(Laws, StoringLosesNothing, (const Trace &trace)) {
  Profile profile = profileOf(trace);
  RC_ASSERT(parse(stored(profile)) == profile);
}

RC_GTEST_PROP(Laws, FoldedTextReadsBack, (const Trace &trace)) {
  Profile profile = filter(profileOf(trace), {.loops = false});
  RC_PRE(profile.total(profile.metric("wall")) > 0);
  std::string text = folded(profile, "wall"), lines = text;
  std::replace(lines.begin(), lines.end(), ',', '\n');
  RC_ASSERT(folded(parse(lines)) == text);
}

RC_GTEST_PROP(Laws, MergeIgnoresOrderAndGrouping,
              (const Trace &x, const Trace &y, const Trace &z)) {
  Profile a = profileOf(x), b = profileOf(y), c = profileOf(z);
  std::string sum = stored(merge(std::vector{a, b, c}, {.jobs = 1}));
  RC_ASSERT(stored(merge(std::vector{c, a, b}, {.jobs = 3})) == sum);
  RC_ASSERT(stored(merge(std::vector{b, merge(std::vector{c, a})})) == sum);
}

RC_GTEST_PROP(Laws, SubtractUndoesWhatCameBefore,
              (const Trace &first, const Trace &rest)) {
  Trace whole = first;
  whole.insert(whole.end(), rest.begin(), rest.end());
  Profile earlier = profileOf(first), later = profileOf(whole);
  earlier.metadata() = later.metadata();
  Profile sum = merge(std::vector{subtract(later, earlier), earlier});
  RC_ASSERT(folded(sum, "wall") == folded(later, "wall"));
  RC_ASSERT(folded(sum, "calls") == folded(later, "calls"));
}

RC_GTEST_PROP(Laws, AProfileDiffersFromItselfByNothing, (const Trace &trace)) {
  Profile profile = profileOf(trace);
  Diff diff(profile, sumThreads(profile));
  RC_ASSERT(diff.causes({"wall"}).count == 0U);
  RC_ASSERT(diff.moves().empty());
  RC_ASSERT(check(diff, exactMetrics(diff), {0, 0}).empty());
}

RC_GTEST_PROP(Laws, CausesAddUpToTheChange, (const Trace &x, const Trace &y)) {
  Diff diff(profileOf(x), profileOf(y));
  Value explained = 0;
  for (const Cause &cause : diff.causes({"wall"}).greatest)
    explained += cause.delta.change();
  RC_ASSERT(explained == diff.total({"wall"}).change());
}

RC_GTEST_PROP(Laws, PruneKeepsTotals, (const Trace &trace, bool functions)) {
  Profile profile = profileOf(trace);
  Pruning limits{.minShare = *rc::gen::inRange(0, 40) / 100.0,
                 .maxDepth = *rc::gen::inRange<std::size_t>(0, 6),
                 .maxNodes = *rc::gen::inRange<std::size_t>(0, 12)};
  Profile pruned = (functions ? pruneFunctions : prune)(profile, limits);
  for (MetricId metric : profile.metrics().ids())
    RC_ASSERT(pruned.total(metric) == profile.total(metric));
  RC_ASSERT(attachedWeight(pruned) == attachedWeight(profile));
}

RC_GTEST_PROP(Laws, HidingKeepsTheTotalCost, (const Trace &trace)) {
  Profile profile = profileOf(trace);
  Profile hidden = filter(
      profile, {.hide = "a", .system = SystemFrames::Collapse, .depth = 3});
  MetricId wall = profile.metric("wall");
  RC_ASSERT(hidden.total(wall) == profile.total(wall));
}

RC_GTEST_PROP(Laws, GraphAgreesWithTree, (const Trace &trace)) {
  Profile profile = profileOf(trace, placeExactly);
  MetricId wall = profile.metric("wall");
  std::map<FrameId, Value> inclusive;
  std::map<std::pair<FrameId, FrameId>, Value> edgeCosts;
  for (ContextId context : profile.contexts()) {
    std::set<FrameId> functions;
    std::set<std::pair<FrameId, FrameId>> edges;
    FrameId callee;
    for (ContextId step : PathToRoot(profile, context)) {
      if (profile.frame(step).isScope())
        continue;
      functions.insert(profile.frameId(step));
      if (callee)
        edges.emplace(profile.frameId(step), callee);
      callee = profile.frameId(step);
    }
    for (FrameId function : functions)
      inclusive[function] += profile.self(wall)[context];
    for (const auto &edge : edges)
      edgeCosts[edge] += profile.self(wall)[context];
  }

  CallGraph graph(profile, wall);
  for (FrameId function : graph.functions())
    RC_ASSERT(graph.cost(function).inclusive == inclusive[function]);
  RC_ASSERT(graph.edges().size() == edgeCosts.size());
  for (const CallGraph::Edge &edge : graph.edges())
    RC_ASSERT(edge.cost == edgeCosts.at({edge.caller, edge.callee}));
}

RC_GTEST_PROP(Laws, FoldingLeavesTheGraphExact, (const Trace &trace)) {
  auto summarize = [](const Profile &threaded) {
    Profile profile = parse(stored(sumThreads(threaded)));
    CallGraph graph(profile, profile.metric("wall"));
    std::map<std::string, Value> figures;
    for (FrameId function : graph.functions())
      figures[profile.frames()[function].name] = graph.cost(function).inclusive;
    for (const CallGraph::Edge &edge : graph.edges())
      figures[profile.frames()[edge.caller].name +
              profile.frames()[edge.callee].name] = edge.calls;
    return figures;
  };
  RC_ASSERT(summarize(profileOf(trace)) ==
            summarize(profileOf(trace, placeExactly)));
}

} // namespace
} // namespace bough::test
