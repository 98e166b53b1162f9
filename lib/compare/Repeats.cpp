#include "compare/Repeats.h"

#include "bough/Traversal.h"
#include "support/RunProperties.h"
#include "transform/Copier.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>

namespace bough {

bool areRepeats(const Metadata &metadata) {
  const std::vector<Run> &runs = metadata.runs;
  return !runs.empty() && std::ranges::all_of(runs, [&](const Run &run) {
    return !run.command.empty() && run.command == runs.front().command &&
           run.parameters == runs.front().parameters;
  });
}

std::size_t countRepeats(const Metadata &metadata) {
  if (!areRepeats(metadata))
    return 1;
  // Repeats that ran in containers often have the same process id. They are
  // then told apart because each part of the process occurs once for each of
  // them.
  std::size_t repeats = 0;
  std::map<std::string, std::multiset<std::string>> partsByProcess;
  for (const Run &run : metadata.runs) {
    auto process = run.properties.find(run_property::Process),
         part = run.properties.find(run_property::Part);
    if (process == run.properties.end() || part == run.properties.end())
      ++repeats;
    else
      partsByProcess[process->second].insert(part->second);
  }
  for (const auto &[process, parts] : partsByProcess) {
    std::size_t most = 0;
    for (const std::string &part : parts)
      most = std::max(most, parts.count(part));
    repeats += most;
  }
  return repeats;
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
