#include "views/Costing.h"

#include "compare/Benchmarks.h"
#include "compare/Evidence.h"
#include "support/RunProperties.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <future>

namespace bough::views {

bool comparesCost(const Selection &selection,
                  std::initializer_list<const Profile *> profiles) {
  return (selection.metric.empty() || selection.metric == metrics::Cost.name) &&
         std::ranges::all_of(profiles, [](const Profile *profile) {
           return bool(profile->findMetric(metrics::Cost.name));
         });
}

Sides::Sides(const Profile &old, const Profile &young,
             const Selection &selection)
    : before(old), after(young) {
  // The timed loops are found first, as a filter may hide what marks them.
  if (comparesCost(selection, {&before, &after}))
    if (auto was = perBenchmark(before), is = perBenchmark(after); was && is) {
      before = *was;
      after = *is;
      perIteration = true;
    }
  auto narrow = [&](Profile &profile) {
    profile = selection.apply(profile, SystemFrames::CollapseKeepingCounts);
  };
  auto later = std::async(std::launch::async, narrow, std::ref(after));
  narrow(before);
  later.get();
}

std::vector<std::string> remarksOnCost(const Diff &diff, bool perIteration) {
  std::vector<std::string> remarks = compareBuilds(diff.before(), diff.after());
  if (perIteration)
    remarks.push_back(fmt::format(
        "the figures are for {} iterations of each benchmark's timed loop",
        grouped(BenchmarkIterations)));
  for (const Run &run : diff.after().runs)
    if (auto unseen = run.properties.find(run_property::Unseen);
        unseen != run.properties.end()) {
      remarks.push_back("cost does not see " + unseen->second);
      break;
    }
  return remarks;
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
