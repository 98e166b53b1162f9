#include "compare/Baseline.h"

#include "compare/Repeats.h"
#include "support/RunProperties.h"
#include "support/Text.h"
#include "transform/Copier.h"

#include <algorithm>

namespace bough {

/// What a check asks of a run, none of which depends on the machine or the
/// time.
static Run essenceOf(const Run &run) {
  Run essence{.command = run.command,
              .ending = run.ending,
              .status = run.status,
              .parameters = run.parameters};
  for (const char *name : {run_property::Compiler, run_property::Flags,
                           run_property::Incomplete, run_property::Iterations})
    if (auto found = run.properties.find(name); found != run.properties.end())
      essence.properties.insert(*found);
  return essence;
}

/// The checked metrics and `extra` alone, with the threads summed.
static Profile checkedPartOf(const Profile &profile, std::string_view extra) {
  Builder builder;
  Copier copier(profile, builder, /*keepThreads=*/false);
  for (MetricId metric : profile.metrics().ids())
    if (const MetricDescription &it = profile.description(metric);
        !it.checked && (profile.metrics()[metric].name != extra ||
                        it.accuracy != MetricDescription::Accuracy::Exact))
      copier.mapMetric(metric, {});
  copier.keepAll();
  copier.copyValues({.locations = false, .attachments = false});
  builder.metadata() = {};
  return dropEmptyContexts(std::move(builder).finish());
}

/// Gives each repeat a thread, by which a Diff tells it from the others.
static Profile sideBySide(std::span<const Profile> repeats) {
  Builder builder;
  for (const Profile &repeat : repeats) {
    ThreadId thread =
        builder.thread({.run = std::uint32_t(&repeat - repeats.data())});
    Copier copier(repeat, builder);
    copier.assignThread(thread);
    copier.keepAll();
    copier.copyValues();
  }
  return std::move(builder).finish();
}

Profile makeBaseline(const Profile &profile) {
  return makeBaseline(profile, "");
}

Profile makeBaseline(const Profile &profile, std::string_view metric) {
  Profile baseline = checkedPartOf(profile, metric);
  if (baseline.metrics().empty())
    throw Error("the profile has no calls, iterations or other exact counts");
  if (std::vector<Profile> repeats = splitRepeats(profile);
      repeats.size() > 1) {
    for (Profile &repeat : repeats)
      repeat = checkedPartOf(repeat, metric);
    if (std::ranges::count(repeats, repeats.front()) < std::ssize(repeats))
      baseline = sideBySide(repeats);
  }

  const Metadata &source = profile.metadata();
  Metadata &metadata = baseline.metadata();
  metadata.warnings = source.warnings;
  metadata.preferredMetric = source.preferredMetric;
  for (const Run &run : source.runs)
    metadata.runs.push_back(essenceOf(run));
  // The parts of one run can no longer be told from repeats, so they become
  // one.
  if (areRepeats(source))
    metadata.runs.resize(countRepeats(source));
  std::ranges::sort(metadata.runs);
  for (const Module &module : source.modules)
    if (module.instrumented)
      metadata.modules.insert({std::string(baseName(module.path)), "", true});
  return baseline;
}

} // namespace bough
