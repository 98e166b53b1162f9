#include "views/Costing.h"

#include "compare/Benchmarks.h"
#include "compare/Evidence.h"
#include "support/RunProperties.h"
#include "support/Text.h"
#include "transform/Tags.h"

#include <algorithm>
#include <fmt/format.h>
#include <future>

namespace bough::views {

bool comparesCost(const Selection &selection,
                  std::initializer_list<const Profile *> profiles) {
  return (selection.metric.empty() || selection.metric == metrics::Cost.name) &&
         std::ranges::all_of(profiles, [](const Profile *profile) {
           return bool(profile->findMetric(metrics::Cost.name));
         });
}

std::string remarkOnIterations() {
  return fmt::format(
      "the figures are for {} iterations of each benchmark's timed loop",
      grouped(BenchmarkIterations));
}

/// Whether the time of a whole library is in one frame, for want of a sampler
/// that follows its stacks.
static bool lumpsLibraries(const Profile &profile) {
  const Metadata &metadata = profile.metadata();
  return std::ranges::any_of(metadata.modules, &Module::instrumented) &&
         std::ranges::count(profile.frames(), FrameKind::Library,
                            &Frame::kind) > 0 &&
         std::ranges::none_of(metadata.runs, [](const Run &run) {
           return run.properties.contains(run_property::Sampling);
         });
}

Sides::Sides(const Profile &old, const Profile &young,
             const Selection &selection, bool judged)
    : before(old), after(young) {
  if (!selection.needsTags()) {
    before = sumTags(old);
    after = sumTags(young);
  }
  const bool byCost = comparesCost(selection, {&before, &after});
  // The timed loops are found first, as a filter may hide what marks them.
  if (byCost || isPerBenchmark(before) || isPerBenchmark(after))
    takeBenchmarks(judged);
  const bool collapsed = hasCollapsed(old) || hasCollapsed(young);

  auto narrow = [&](Profile &profile) {
    profile = selection.apply(profile, SystemFrames::CollapseKeepingCounts);
  };
  auto later = std::async(std::launch::async, narrow, std::ref(after));
  narrow(before);
  later.get();

  if (collapsed && (byCost || judged))
    flatten(selection, judged);
  else if (hasMergedRecursion(old) != hasMergedRecursion(young))
    allowForMerging(selection, judged && !byCost);
  if (byCost)
    remarkOnCost();
  else if (!judged && lumpsLibraries(old) != lumpsLibraries(young))
    remarks.emplace_back(
        "release 0.1, which recorded one side, did not name the functions of "
        "libraries or the kernel, so their time seems to have moved");
}

void Sides::takeBenchmarks(bool judged) {
  std::optional<Profile> was = perBenchmark(before), is = perBenchmark(after);
  if (judged && was.has_value() != is.has_value())
    throw Error(fmt::format("the {} profile is of Google Benchmark, but in the "
                            "{} one no benchmark ran",
                            was ? "old" : "new", was ? "new" : "old"));
  if (!was || !is)
    return;
  before = renumberBenchmarks(*was, *is);
  after = *is;
  perIteration = true;
  remarks.push_back(remarkOnIterations());
}

/// Whether the comparison depends on what lies under which function. That
/// cannot be relied on once contexts have collapsed, since which ones do
/// depends on the order in which they were reached.
bool Sides::needsStacks(const Selection &selection) const {
  return perIteration || !selection.focus.empty() ||
         !selection.ignore.empty() || !selection.showFrom.empty();
}

void Sides::allowForMerging(const Selection &selection, bool judgesContexts) {
  constexpr std::string_view Cause = "only one side has merged a recursion";
  if (!judgesContexts || needsStacks(selection)) {
    remarks.push_back(
        fmt::format("{}, so its work seems to have moved", Cause));
    return;
  }
  before = byFunction(before);
  after = byFunction(after);
  flattened = true;
  remarks.push_back(fmt::format(
      "{}, so functions are compared without their callers", Cause));
}

void Sides::flatten(const Selection &selection, bool judged) {
  if (needsStacks(selection) && judged)
    throw Error("some contexts have collapsed, so what lies under a function "
                "is not known; "
                "raise BOUGH_MEMORY_LIMIT");
  if (needsStacks(selection))
    return;
  before = byFunction(before);
  after = byFunction(after);
  flattened = true;
  remarks.emplace_back("some contexts have collapsed, so functions are "
                       "compared without their callers");
}

void Sides::remarkOnCost() {
  for (std::string &remark : compareBuilds(before.metadata(), after.metadata()))
    remarks.push_back(std::move(remark));
  for (const Run &run : after.metadata().runs)
    if (auto unseen = run.properties.find(run_property::Unseen);
        unseen != run.properties.end()) {
      remarks.push_back("cost does not see " + unseen->second);
      return;
    }
}

void writeExplanation(Json &json, const Explanation &explanation,
                      Value change) {
  constexpr const char *reasons[] = {"code", "iterations", "calls", "inside"};
  auto writePlace = [&](const Place &place) {
    json.frame(place.context);
    json.path(place.context);
    json.field("presence", nameOf(place.presence));
    json.field("change", place.change);
    json.field("share", double(place.change) / change);
    json.field("reason", reasons[static_cast<int>(place.reason)]);
    if (place.callee)
      json.field("callee", json.names[place.callee]);
    if (place.reason == Place::Reason::Iterations ||
        place.reason == Place::Reason::Calls)
      writeDelta(json, "count", place.count);
  };
  json.objects("dearer", explanation.dearer, writePlace);
  json.objects("cheaper", explanation.cheaper, writePlace);
  json.field("rest", explanation.rest);
}

} // namespace bough::views
