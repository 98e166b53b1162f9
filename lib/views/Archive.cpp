#include "views/Archive.h"

#include "bough/IO.h"
#include "bough/Merge.h"
#include "compare/Evidence.h"
#include "io/Inputs.h"
#include "model/Endings.h"
#include "support/Git.h"
#include "support/Quantities.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <optional>

namespace bough::views {
namespace {

std::vector<std::string> withoutFolder(std::vector<std::string> command) {
  if (!command.empty())
    command[0] = std::string(baseName(command[0]));
  return command;
}

Revision describe(const std::vector<Run> &runs) {
  if (runs.empty())
    return {};
  // Of the ranks of a job, only one has asked git for more than the commit.
  const Run &run = *std::ranges::max_element(runs, {}, [](const Run &it) {
    return it.properties.contains(checkout::Committed);
  });
  auto property = [&](const std::string &name) {
    auto found = run.properties.find(name);
    return found == run.properties.end() ? "" : found->second;
  };
  return {.commit = run.commit,
          .modified = run.properties.contains(checkout::Modified),
          .committed = property(checkout::Committed),
          .parent = property(checkout::Parent),
          .subject = property(checkout::Subject),
          .command = withoutFolder(run.command),
          .parameters = run.parameters,
          .startNanos = run.startNanos};
}

/// Why a profile has no place in a history. Empty if it has one.
std::string objectionTo(const Metadata &metadata) {
  const std::vector<Run> &runs = metadata.runs;
  for (const Run &run : runs) {
    if (isUnfinished(run))
      return "it did not reach its end: " + describeEnding(run);
    if (run.commit != runs.front().commit)
      return "it sums several commits";
  }
  std::string cause = whyIncomplete(metadata);
  return cause.empty() ? "" : "some of its work is missing: " + cause;
}

/// Numbers that rise from each commit to its children.
using Places = std::map<std::string, std::ptrdiff_t>;

/// None unless the repository knows every commit.
std::optional<Places> placesInRepository(const Series &all) {
  Places places;
  for (const Revision &revision : all)
    places[revision.commit] = 0;
  std::ptrdiff_t found = 0;
  for (const std::string &commit : listCommits())
    if (places.contains(commit))
      places[commit] = -++found;
  return found == std::ssize(places) ? std::optional(places) : std::nullopt;
}

/// A rebase gives many commits one time, so count each one's known ancestors.
Places placesByParents(const Series &all) {
  std::map<std::string, std::string> parents;
  for (const Revision &revision : all)
    if (!revision.parent.empty())
      parents[revision.commit] = revision.parent;
  Places places;
  for (const auto &[commit, parent] : parents) {
    std::ptrdiff_t &depth = places[commit];
    for (auto at = parents.find(commit);
         at != parents.end() && depth < std::ssize(parents);
         at = parents.find(at->second))
      ++depth;
  }
  return places;
}

void sortByAge(Series &all) {
  std::optional<Places> known = placesInRepository(all);
  Places places = known ? *known : placesByParents(all);
  std::ranges::stable_sort(all, {}, [&](const Revision &it) {
    std::string time =
        it.committed.empty() ? formatDate(it.startNanos) : it.committed;
    return std::tuple(known ? "" : time, places[it.commit], it.modified,
                      it.startNanos);
  });
}

} // namespace

std::string Revision::label() const {
  if (commit.empty())
    return std::string(baseName(inputs.front().front()));
  return commit.substr(0, 8) + (modified ? "+" : "");
}

std::string Revision::workload() const {
  std::string text = formatCommand(command);
  for (const auto &[name, value] : parameters)
    text += fmt::format(" ({}={})", name, value);
  return text;
}

Profile readRepeats(const Revision &revision, bool keepTags) {
  auto readRepeat = [&](std::size_t input) {
    Profile profile = load(revision.inputs[input], {.keepTags = keepTags});
    for (Run &run : profile.metadata().runs)
      run.command = withoutFolder(run.command);
    return profile;
  };
  return merge(revision.inputs.size(), readRepeat, {.keepThreads = true});
}

std::vector<Series> surveyArchive(std::span<const std::string> paths,
                                  const Properties &parameters,
                                  std::vector<std::string> &warnings) {
  Series all;
  // By commit, and then by workload.
  std::map<std::pair<std::string, bool>, std::map<std::string, std::size_t>>
      index;
  for (const std::vector<std::string> &files : findInputs(paths)) {
    const Metadata metadata = load(files).metadata();
    Revision found = describe(metadata.runs);
    if (!std::ranges::includes(found.parameters, parameters))
      continue;
    std::string name = files.front();
    if (std::string objection = objectionTo(metadata); !objection.empty()) {
      warnings.push_back(fmt::format("{} is left out, as {}", name, objection));
      continue;
    }
    auto [entry, isNew] =
        index[{found.commit.empty() ? name : found.commit, found.modified}]
            .emplace(found.workload(), all.size());
    if (isNew)
      all.push_back(std::move(found));
    all[entry->second].inputs.push_back(files);
  }
  sortByAge(all);

  bool isMixed = std::ranges::any_of(
      index, [](const auto &commit) { return commit.second.size() > 1; });
  std::map<std::string, Series> byWorkload;
  for (const Revision &revision : all)
    byWorkload[isMixed ? revision.workload() : ""].push_back(revision);
  std::vector<Series> series;
  for (auto &[workload, revisions] : byWorkload)
    series.push_back(std::move(revisions));
  return series;
}

} // namespace bough::views
