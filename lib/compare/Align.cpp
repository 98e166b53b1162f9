#include "bough/Diff.h"

#include "compare/LoopMatching.h"
#include "transform/Copier.h"
#include "transform/Matching.h"

#include <fmt/format.h>

namespace bough {

/// The union holds each input's metrics under names of their own.
static std::string unionName(std::size_t input, const Metric &metric) {
  return fmt::format("{}:{}", input, metric.name);
}

/// Whether two profiles are known to be of the same build, so that their loops
/// cannot have moved.
static bool isSameBuild(const Profile &a, const Profile &b) {
  auto builds = [](const Profile &profile) {
    std::set<std::string_view> ids;
    for (const Module &module : profile.metadata().modules)
      if (module.instrumented)
        ids.insert(module.buildId);
    return ids;
  };
  return !builds(a).contains("") && !builds(a).empty() &&
         builds(a) == builds(b);
}

namespace {

/// The frames of the union, as the inputs are added to it.
class FrameUnion {
public:
  explicit FrameUnion(Builder &builder) : Target(builder) {}

  /// Tells `copier` what each frame of its source is in the union.
  void add(const Profile &profile, Copier &copier) {
    // Repeats of one run are matched alike.
    if (!Previous || profile.frames() != Previous->frames() ||
        profile.metadata() != Previous->metadata())
      match(profile, copier);
    for (FrameId frame : Matches.ids())
      copier.mapFrame(frame, Matches[frame]);
    Previous = &profile;
  }

private:
  void match(const Profile &profile, Copier &copier) {
    LoopContents contents = loopContents(profile);
    if (!First) {
      First = &profile;
      Matches.resize(profile.frames().size());
    } else if (profile.frames() != Previous->frames()) {
      Matches = matchFrames(profile.frames(), Target.frames());
    }
    if (!isSameBuild(profile, *First))
      matchLoops({profile.frames(), contents}, {Target.frames(), Contents},
                 Matches);

    // Owners come before their loops.
    for (FrameId id : Matches.ids()) {
      if (!Matches[id])
        Matches[id] = contents.contains(id) ? addLoop(profile.frames()[id])
                                            : copier.frame(id);
      copier.mapFrame(id, Matches[id]);
    }
    for (auto &[loop, content] : contents) {
      if (content.outer)
        content.outer = Matches[content.outer];
      Contents.try_emplace(Matches[loop], std::move(content));
    }
  }

  /// Adds a loop that has no counterpart. Another loop may already have its
  /// place in the nest, so it is given a new place beside that one.
  FrameId addLoop(Frame loop) {
    loop.owner = Matches[loop.owner];
    while (!Places.emplace(loop.owner, loop.nest).second)
      loop.nest += '\'';
    return Target.frame(loop);
  }

  Builder &Target;
  const Profile *First = nullptr, *Previous = nullptr;
  Column<FrameId, FrameId> Matches;
  LoopContents Contents;
  std::set<std::pair<FrameId, std::string>> Places;
};

} // namespace

static Profile unite(std::span<const Profile> profiles) {
  Builder builder;
  FrameUnion frames(builder);
  for (std::size_t input = 0; input < profiles.size(); ++input) {
    const Profile &profile = profiles[input];
    if (profile.hasContexts() != profiles.front().hasContexts())
      throw Error("a call graph cannot be compared with a profile that has "
                  "contexts");
    Copier copier(profile, builder, /*keepThreads=*/false);
    frames.add(profile, copier);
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
