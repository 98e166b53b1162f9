#include "bough/views/View.h"

#include "bough/Merge.h"
#include "bough/Names.h"
#include "model/Endings.h"
#include "support/Text.h"
#include "transform/Tags.h"
#include "transform/ThreadParts.h"
#include "views/Asking.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::views {

Profile Selection::apply(const Profile &profile, SystemFrames byDefault) const {
  bool keepsCounts = byDefault == SystemFrames::CollapseKeepingCounts &&
                     system == SystemFrames::Collapse;
  const Profile moved = underCreator ? underCreators(profile) : profile;
  Profile tagged = tag.empty() ? moved : withTag(moved, tag);
  if (split == Split::ByTag && tagsOf(profile).empty())
    tagged.metadata().warnings.insert(
        "the profile has no tags; a program sets them with bough_tag");
  Profile filtered =
      filter(tagged, {join(focus, "\n"), join(ignore, "\n"), join(hide, "\n"),
                      join(showFrom, "\n"), thread,
                      keepsCounts ? byDefault : system.value_or(byDefault),
                      loops, depth});
  return split ? bough::split(filtered, *split) : filtered;
}

MetricId Selection::metricIn(const Profile &profile) const {
  if (!metric.empty())
    return profile.metric(metric);
  if (profile.metrics().empty())
    throw Error("the profile holds no measurements");
  return profile.defaultMetric();
}

Profile selectPart(const Profile &profile, const Selection &selection,
                   SystemFrames system) {
  return selection.apply(selection.needsTags() ? profile : sumTags(profile),
                         system);
}

View select(const Profile &profile, const Selection &selection,
            const Needs &needs) {
  Profile part = selectPart(profile, selection, needs.system);
  part = needs.threads ? joinThreadParts(part) : sumThreads(part);
  MetricId own = needs.metric ? part.metric(needs.metric->name) : MetricId();
  MetricId metric =
      own && selection.metric.empty() ? own : selection.metricIn(part);
  Value total = part.total(metric);
  return {std::move(part), metric, total};
}

Names::Names(const Profile &profile, Spelling spelling) : Tree(profile) {
  if (spelling == Spelling::Display)
    Spelt = displayNames(profile);
  else if (spelling == Spelling::Exported)
    Spelt = exportedNames(profile);
  else
    for (const Frame &frame : profile.frames())
      Spelt.push_back(fullName(frame));
}

std::vector<std::string> Names::path(ContextId context, ContextId top) const {
  std::vector<std::string> names;
  for (; context != Root && context != top; context = Tree.parent(context))
    names.push_back((*this)[context]);
  std::ranges::reverse(names);
  return names;
}

std::vector<std::string> warningsOf(const Metadata &metadata) {
  std::vector warnings(metadata.warnings.begin(), metadata.warnings.end());
  std::map<std::string, std::size_t> endings;
  for (const Run &run : metadata.runs)
    if (isUnfinished(run))
      ++endings[describeEnding(run)];
  for (const auto &[ending, count] : endings)
    warnings.push_back(fmt::format(
        "{} did not reach {} end: {}",
        metadata.runs.size() == 1 ? "the run" : counted(count, "run"),
        count == 1 ? "its" : "their", ending));
  return warnings;
}

void throwEmpty(const View &view, std::string message) {
  for (const std::string &warning : warningsOf(view.profile.metadata()))
    message += " (" + warning + ')';
  throw Error(message);
}

void addWarnings(std::vector<std::string> &warnings, const Metadata &metadata,
                 const std::string &name) {
  for (const std::string &warning : warningsOf(metadata))
    warnings.push_back(warning.starts_with(name + ':') ? warning
                                                       : name + ": " + warning);
}

} // namespace bough::views
