#include "recording/Creators.h"

#include "abi/Teams.h"
#include "bough/Traversal.h"
#include "model/Placeholders.h"
#include "recording/Measures.h"
#include "sidedata/Creator.h"
#include "transform/Copier.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::recording {
namespace {

using Timing = abi::SpawnRecord::Timing;

struct Spawn {
  uint64_t nanos;
  Timing timing;
  const ImageMeasure *measure;
};

/// Returns the spawns by the handle of the thread that they started. Handle 0
/// stands for the spawns that did not get a record each.
std::map<uint64_t, std::vector<Spawn>> spawnsOf(const Image &image) {
  std::map<uint64_t, std::vector<Spawn>> spawns;
  forEach<abi::SpawnRecord>(
      image, [&](const ImageMeasure &measure, const abi::SpawnRecord &spawn) {
        if (spawn.timing != Timing::None)
          spawns[spawn.header.subject[0]].push_back(
              {spawn.header.subject[1], spawn.timing, &measure});
      });
  return spawns;
}

/// Finds the spawn of a thread that began at `start`, and removes it from
/// `spawns`. Handles are reused, so it is the last spawn that began before the
/// thread did. If only the ends of the spawns are known, it is the nearest in
/// time.
const ImageMeasure *claimSpawn(std::vector<Spawn> &spawns, uint64_t start) {
  const auto distance = [&](const Spawn &spawn) {
    if (spawn.nanos <= start)
      return start - spawn.nanos;
    return spawn.timing == Timing::Before ? UINT64_MAX : spawn.nanos - start;
  };
  const auto nearest = std::ranges::min_element(spawns, {}, distance);
  if (nearest == spawns.end() || distance(*nearest) == UINT64_MAX)
    return nullptr;
  const ImageMeasure *measure = nearest->measure;
  spawns.erase(nearest);
  return measure;
}

/// A context that has started threads.
struct Spawner {
  /// The start routines of the threads that it is known to have started.
  std::set<uint32_t> routines;
  bool startedOthers = false;
};

/// The spawns of threads that have been summed cannot be told apart. Their
/// creator is still certain if only one context can have started them. Returns
/// that context, or null.
Context *onlySpawnerOf(uint32_t routine,
                       const std::map<Context *, Spawner> &spawners) {
  Context *only = nullptr;
  for (const auto &[context, spawner] : spawners) {
    if (!spawner.startedOthers)
      continue;
    if (spawner.routines.empty() ||
        (spawner.routines.contains(routine) && std::exchange(only, context)))
      return nullptr;
  }
  return only;
}

void addThreadCreators(const Image &image, SourceTree &tree, Builder &builder) {
  std::vector<uint32_t> firstBlocks(image.threads.size(), None);
  for (uint32_t block = image.blocks.size(); block-- > 0;)
    firstBlocks[image.blocks[block].thread] = block;
  const auto routineOf = [&](uint32_t thread) {
    return firstBlocks[thread] == None
               ? None
               : image.blocks[firstBlocks[thread]].function;
  };
  const auto contextOf = [&](const ImageMeasure &spawn) {
    return &tree.at(spawn.position, spawn.thread);
  };

  const std::vector<const ImageMeasure *> matched = matchSpawns(image);
  std::map<Context *, Spawner> spawners;
  for (uint32_t thread = 0; thread < matched.size(); ++thread)
    if (matched[thread])
      spawners[contextOf(*matched[thread])].routines.insert(routineOf(thread));
  for (const auto &[handle, spawns] : spawnsOf(image))
    for (const Spawn &spawn : spawns)
      if (std::ranges::find(matched, spawn.measure) == matched.end())
        spawners[contextOf(*spawn.measure)].startedOthers = true;

  for (uint32_t thread = 0; thread < matched.size(); ++thread) {
    if (routineOf(thread) == None)
      continue;
    Context *creator = matched[thread]
                           ? contextOf(*matched[thread])
                           : onlySpawnerOf(routineOf(thread), spawners);
    if (!creator || !creator->parent)
      continue;
    ContextId top = tree.idOf(
        {firstBlocks[thread], image.functions[routineOf(thread)].ownNode},
        thread);
    while (builder.parent(top) != Root &&
           !isTag(builder.frames()[builder.frameId(builder.parent(top))]))
      top = builder.parent(top);
    side::attachCreator(builder, tree.idOf(*creator), top, {.ofThread = true});
  }
}

/// The weight of a team's attachment tells which team a thread joined first.
void addTeamCreators(const Image &image, SourceTree &tree, Builder &builder) {
  const std::string prefix =
      fmt::format("{}{}/", abi::TeamPrefix, image.process.header.pid);
  for (uint32_t block = 0; block < image.blocks.size(); ++block) {
    const auto &nodes = image.functions[image.blocks[block].function].nodes;
    std::string_view name =
        nodes.size() == 2 ? image.frames[nodes[1].frame].name : "";
    if (!name.starts_with(prefix))
      continue;
    uint32_t slot = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(),
                    slot);
    const std::optional<Position> creator = image.positionOf(slot);
    if (!creator || creator->block == None)
      continue;
    Attachment row = side::encode(side::Creator(), /*weight=*/block + 1);
    row.context = tree.idOf({block, 1}, image.blocks[block].thread);
    row.caller = tree.idOf(*creator, image.blocks[creator->block].thread);
    builder.attach(row);
  }
}

bool isTeam(const Frame &frame) {
  return frame.kind == FrameKind::Function &&
         frame.name.starts_with(abi::TeamPrefix);
}

class TeamRemoval {
public:
  explicit TeamRemoval(const Profile &profile)
      : profile(profile), copier(profile, builder),
        calls(profile.inclusive(profile.metric(metrics::Calls.name))) {}

  Profile run() && {
    chooseParts();
    for (ContextId context : profile.contexts())
      if (!isTeam(profile.frame(context)))
        keep(context);
      else if (holdsAnything(context))
        copier.pool(context, placeholders::Unattributed);
      else
        copier.hide(context);
    copier.copyValues({.skipKind = [](const side::Kind &kind) {
      return &kind == &side::Creator::Rules;
    }});

    for (Attachment row : profile.attachments())
      if (row.name == side::Creator::Rules.name &&
          !isTeam(profile.frame(row.context))) {
        row.context = copier.target(row.context);
        row.caller = copier.target(row.caller);
        builder.attach(row);
      }
    std::set<ContextId> done;
    for (const auto &[context, work] : works)
      if (work.creator && done.insert(copier.target(context)).second)
        side::attachCreator(builder, copier.target(work.creator),
                            copier.target(context), {});
    return std::move(builder).finish();
  }

private:
  /// A function that a thread has run for a team.
  struct Work {
    ContextId creator;
    std::int64_t part;
  };

  const Attachment *creatorOf(ContextId team) const {
    const auto rows = profile.attachments(team);
    const auto found =
        std::ranges::find(rows, side::Creator::Rules.name, &Attachment::name);
    return found == rows.end() ? nullptr : &*found;
  }

  /// Parts are given out in the order of joining, so that they are the same in
  /// all snapshots of a process.
  void chooseParts() {
    std::map<std::pair<ThreadId, FrameId>, std::vector<ContextId>> creators;
    const auto assign = [&](ContextId context, ContextId creator) {
      auto &known =
          creators[{profile.thread(context), profile.frameId(context)}];
      const auto part = std::ranges::find(known, creator) - known.begin();
      if (part == std::ssize(known))
        known.push_back(creator);
      works[context] = {creator, part};
    };

    std::multimap<Value, std::pair<ContextId, ContextId>> teams;
    for (ContextId top : side::outermostContexts(profile))
      if (!isTeam(profile.frame(top)))
        assign(top, {});
      else if (const Attachment *row = creatorOf(top))
        teams.insert({row->weight, {top, row->caller}});
      else
        teams.insert({0, {top, {}}});
    // A child without calls is only the time in which the worker waited for a
    // team, and belongs to no creator.
    for (const auto &[order, team] : teams)
      for (ContextId child : Children(profile, team.first))
        if (calls[child] > 0)
          assign(child, team.second);
  }

  bool holdsAnything(ContextId team) const {
    return profile.attachments(team).size() > (creatorOf(team) ? 1 : 0) ||
           std::ranges::any_of(profile.metrics().ids(), [&](MetricId metric) {
             return profile.self(metric)[team] != 0;
           });
  }

  void keep(ContextId context) {
    const ContextId parent = profile.parent(context);
    if (parent == Root || !isTeam(profile.frame(parent)))
      return copier.keep(context);
    const ThreadId source = profile.thread(context),
                   whole = copier.thread(context);
    if (const auto work = works.find(context);
        work != works.end() && work->second.part > 0)
      copier.mapThread(source,
                       builder.thread(side::partOf(profile.threads()[source],
                                                   work->second.part)));
    // If a team is not outermost, it stands under a tag or `[collapsed]`. The
    // thread's part needs its own copy of that frame.
    const ContextId above = profile.parent(parent);
    copier.keepUnder(
        context, above == Root
                     ? Root
                     : builder.child(Root, copier.frame(profile.frameId(above)),
                                     copier.thread(context)));
    copier.mapThread(source, whole);
  }

  const Profile &profile;
  Builder builder;
  Copier copier;
  const Column<ContextId, Value> calls;
  std::map<ContextId, Work> works;
};

} // namespace

std::vector<const ImageMeasure *> matchSpawns(const Image &image) {
  std::map<uint64_t, std::vector<Spawn>> spawns = spawnsOf(image);
  std::vector<const ImageMeasure *> matched;
  // Threads that had the same handle stand in the order in which they started.
  for (const abi::ThreadRecord &thread : image.threads)
    matched.push_back(thread.threads == 1 && thread.handle
                          ? claimSpawn(spawns[thread.handle], thread.startNanos)
                          : nullptr);
  return matched;
}

void addCreators(const Image &image, SourceTree &tree, Builder &builder) {
  addThreadCreators(image, tree, builder);
  addTeamCreators(image, tree, builder);
}

Profile withoutTeamFrames(Profile profile) {
  if (std::ranges::none_of(profile.frames(), isTeam))
    return profile;
  return TeamRemoval(profile).run();
}

} // namespace bough::recording
