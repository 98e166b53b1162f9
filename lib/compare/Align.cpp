#include "bough/Diff.h"

#include "transform/Copier.h"
#include "transform/Matching.h"

#include <fmt/core.h>

namespace bough {

/// The union holds each input's metrics under names of their own.
static std::string unionName(std::size_t input, const Metric &metric) {
  return fmt::format("{}:{}", input, metric.name);
}

static Profile unite(std::span<const Profile> profiles) {
  Builder builder;
  for (std::size_t input = 0; input < profiles.size(); ++input) {
    const Profile &profile = profiles[input];
    if (profile.hasContexts() != profiles.front().hasContexts())
      throw Error("a call graph cannot be compared with a profile that has "
                  "contexts");
    Copier copier(profile, builder, /*keepThreads=*/false);
    if (input > 0 && profile.frames() != profiles.front().frames()) {
      auto matches = matchFrames(profile.frames(), builder.frames());
      for (FrameId frame : matches.ids())
        copier.mapFrame(frame, matches[frame]);
    }
    for (MetricId metric : profile.metrics().ids())
      copier.mapMetric(
          metric,
          builder.metric({unionName(input, profile.metrics()[metric])}));
    copier.keepAll();
    copier.copyValues({.locations = false, .attachments = false});
  }
  return std::move(builder).finish();
}

std::vector<Profile> align(std::span<const Profile> profiles) {
  Profile all = unite(profiles);
  std::vector<Profile> aligned;
  for (std::size_t input = 0; input < profiles.size(); ++input) {
    detail::Tables tables{.frames = all.frames(),
                          .metrics = profiles[input].metrics(),
                          .hasContexts = all.hasContexts()};
    tables.parent.resize(all.size());
    tables.frame.resize(all.size());
    for (ContextId context : all.contexts()) {
      tables.parent[context] = all.parent(context);
      tables.frame[context] = all.frameId(context);
    }
    Column<MetricId, MetricId> own(all.metrics().size());
    for (const Metric &metric : tables.metrics) {
      MetricId united = all.metric(unionName(input, metric));
      own[united] = tables.self.append(all.self(united));
      tables.descriptions.push_back(all.description(united));
    }
    for (CrossCall call : all.crossCalls())
      if (call.metric = own[call.metric]; call.metric)
        tables.crossCalls.push_back(call);
    aligned.emplace_back(std::move(tables), profiles[input].metadata());
  }
  return aligned;
}

} // namespace bough
