#include "bough/Filter.h"

#include "transform/Copier.h"

#include <fmt/core.h>

namespace bough {

static std::string labelOf(const Thread &thread, Split how) {
  if (how == Split::ByProcess)
    return fmt::format("[process {}]", thread.pid);
  std::string name = thread.name.empty() ? "" : ' ' + thread.name;
  if (thread.summedThreads > 0)
    return fmt::format("[{} ended threads{}]", thread.summedThreads, name);
  return fmt::format("[thread {}{}]", thread.tid, name);
}

Profile split(const Profile &profile, Split how) {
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
