#include "bough/Filter.h"

#include "model/Placeholders.h"
#include "transform/Copier.h"

#include <fmt/format.h>

namespace bough {

static std::string labelOf(const Thread &thread, Split how) {
  if (how == Split::ByProcess)
    return fmt::format("[process {}]", thread.pid);
  std::string name = thread.name.empty() ? "" : ' ' + thread.name;
  if (thread.summedThreads > 0)
    return fmt::format("[{} ended threads{}]", thread.summedThreads, name);
  return fmt::format("[thread {}{}]", thread.tid, name);
}

static Profile splitByTag(const Profile &profile) {
  profile.requireContexts("a tree of tags");
  Builder builder;
  Copier copier(profile, builder);
  const FrameId untagged = builder.placeholder(placeholders::Untagged);
  for (ContextId context : profile.contexts()) {
    if (profile.parent(context) != Root || isTag(profile.frame(context)))
      copier.keep(context);
    else
      copier.keepUnder(context,
                       builder.child(Root, untagged, copier.thread(context)));
  }
  copier.copyValues();
  return std::move(builder).finish();
}

Profile split(const Profile &profile, Split how) {
  if (how == Split::ByTag)
    return splitByTag(profile);
  profile.requireContexts("a tree of threads");
  Builder builder;
  Copier copier(profile, builder, /*keepThreads=*/false);
  for (ContextId context : profile.contexts()) {
    if (profile.parent(context) != Root) {
      copier.keep(context);
      continue;
    }
    ThreadId thread = profile.thread(context);
    FrameId label = builder.placeholder(
        thread ? labelOf(profile.threads()[thread], how) : "[all threads]");
    copier.keepUnder(context, builder.child(Root, label));
  }
  copier.copyValues();
  return std::move(builder).finish();
}

} // namespace bough
