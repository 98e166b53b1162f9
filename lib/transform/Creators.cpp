#include "bough/Filter.h"
#include "bough/Traversal.h"
#include "model/Placeholders.h"
#include "sidedata/Creator.h"
#include "transform/Copier.h"
#include "transform/ThreadParts.h"

#include <algorithm>
#include <ranges>

namespace bough {
namespace {

bool isCreator(const side::Kind &kind) {
  return &kind == &side::Creator::Rules;
}

void copyWholeThreads(const Profile &profile, Copier &copier,
                      Builder &builder) {
  for (ThreadId id : profile.threads().ids())
    copier.mapThread(id, builder.thread(side::wholeOf(profile.threads()[id])));
}

/// For each outermost context that has one, its creator.
std::map<ContextId, ContextId> findCreators(const Profile &profile) {
  std::map<ContextId, ContextId> creators;
  Column<ThreadId, ContextId> ofThreads(profile.threads().size());
  for (ContextId top : side::outermostContexts(profile))
    for (const Attachment &row : profile.attachments(top)) {
      // Where threads are summed, a context has the work of several.
      if (!profile.thread(top) || !row.caller || row.caller == Root ||
          isTag(profile.frame(row.caller)))
        continue;
      for (const auto &found : side::read<side::Creator>({&row, 1}))
        (found.data.ofThread ? ofThreads[profile.thread(top)] : creators[top]) =
            row.caller;
    }
  for (ContextId top : side::outermostContexts(profile))
    if (const ThreadId thread = profile.thread(top);
        thread && ofThreads[thread] &&
        profile.frame(top).name != placeholders::Collapsed)
      creators.emplace(top, ofThreads[thread]);
  return creators;
}

/// The contexts that lead to `top` through all its creators, innermost first.
std::vector<ContextId>
pathThroughCreators(const Profile &profile, ContextId top,
                    const std::map<ContextId, ContextId> &creators) {
  std::vector<ContextId> path;
  std::set<ContextId> passed{top};
  for (auto link = creators.find(top); link != creators.end();
       link = creators.find(path.back())) {
    const std::size_t before = path.size();
    for (ContextId above : PathToRoot(profile, link->second))
      if (!isTag(profile.frame(above)))
        path.push_back(above);
    // A row that sums several threads may have been started by one of them.
    // Stop at such a cycle.
    if (!passed.insert(path.back()).second) {
      path.resize(before);
      break;
    }
  }
  // End the path at the user's code that started the thread, and not in the
  // constructor of `std::thread`.
  path.erase(path.begin(), std::ranges::find_if(path, [&](ContextId context) {
               return !profile.frame(context).system;
             }));
  return path;
}

} // namespace

Profile underCreators(const Profile &profile) {
  profile.requireContexts("--under-creator");
  const std::map<ContextId, ContextId> creators = findCreators(profile);
  if (creators.empty()) {
    Profile same = joinThreadParts(profile);
    if (same.threads().empty() &&
        !side::read<side::Creator>(same.attachments()).empty())
      same.metadata().warnings.insert(
          "--under-creator has no effect, as the profile's threads have been "
          "summed; `bough merge` can apply it first, or keep the threads");
    else if (same.threads().size() > same.metadata().runs.size())
      same.metadata().warnings.insert(
          "--under-creator has no effect, as no thread has a known creator");
    return same;
  }

  Builder builder;
  Copier copier(profile, builder, /*keepThreads=*/false);
  copyWholeThreads(profile, copier, builder);
  for (ContextId context : profile.contexts()) {
    if (!creators.contains(context)) {
      copier.keep(context);
      continue;
    }
    ContextId parent = copier.target(profile.parent(context));
    for (ContextId step :
         pathThroughCreators(profile, context, creators) | std::views::reverse)
      parent = builder.child(parent, copier.frame(profile.frameId(step)),
                             copier.thread(context));
    copier.keepUnder(context, parent);
  }
  copier.copyValues({.skipKind = isCreator});
  return std::move(builder).finish();
}

Profile joinThreadParts(const Profile &profile) {
  if (std::ranges::none_of(profile.threads(), [](const Thread &thread) {
        return thread.properties.contains(side::PartProperty);
      }))
    return profile;
  Builder builder;
  Copier copier(profile, builder, /*keepThreads=*/false);
  copyWholeThreads(profile, copier, builder);
  copier.keepAll();
  copier.copyValues({.skipKind = isCreator});
  return std::move(builder).finish();
}

} // namespace bough
