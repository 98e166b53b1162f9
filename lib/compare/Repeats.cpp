#include "compare/Repeats.h"

#include "bough/Traversal.h"
#include "transform/Copier.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace bough {

std::size_t countRepeats(const Metadata &metadata) {
  const std::vector<Run> &runs = metadata.runs;
  auto repeatsFirst = [&](const Run &run) {
    return !run.command.empty() && run.command == runs.front().command &&
           run.parameters == runs.front().parameters;
  };
  return !runs.empty() && std::all_of(runs.begin(), runs.end(), repeatsFirst)
             ? runs.size()
             : 1;
}

std::vector<Profile> splitRepeats(const Profile &profile) {
  std::size_t repeats = countRepeats(profile.metadata());
  if (repeats == 1)
    return {profile};
  std::vector<std::vector<ContextId>> tops(repeats);
  for (ContextId top : Children(profile, Root)) {
    ThreadId thread = profile.thread(top);
    if (!thread || profile.threads()[thread].run >= repeats)
      return {profile};
    tops[profile.threads()[thread].run].push_back(top);
  }

  std::vector<Profile> runs;
  for (const std::vector<ContextId> &run : tops) {
    Builder builder;
    Copier copier(profile, builder, /*keepThreads=*/false);
    for (ContextId top : run) {
      copier.keep(top);
      for (ContextId context : PreOrder(profile, top))
        copier.keep(context);
    }
    copier.copyValues({.locations = false, .attachments = false});
    runs.push_back(std::move(builder).finish());
  }
  return runs;
}

double criticalT(std::size_t degreesOfFreedom) {
  return quantile(boost::math::students_t(degreesOfFreedom), 0.995);
}

} // namespace bough
