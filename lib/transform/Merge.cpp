#include "bough/Merge.h"

#include "support/Text.h"
#include "transform/Matching.h"
#include "transform/Summing.h"

#include <atomic>
#include <fmt/format.h>
#include <thread>

namespace bough {
namespace {

void note(Survey &survey, const Profile &profile) {
  if (profile.size() > 1)
    survey.metricSets.insert(profile.metrics());
  if (std::string_view file = mainFile(profile.frames()); !file.empty())
    survey.mainFiles.emplace(file);
}

/// Throws unless a metric is in every input, and warns of the others.
void checkMetrics(const Survey &survey, Metadata &metadata) {
  const auto &metricSets = survey.metricSets;
  if (metricSets.size() < 2)
    return;
  std::map<std::string, std::size_t> occurrences;
  std::vector<std::string> lists, partial;
  for (const std::vector<Metric> &set : metricSets) {
    std::vector<std::string> names;
    for (const Metric &metric : set)
      ++occurrences[names.emplace_back(metric.name)];
    lists.push_back(join(names, ", "));
  }
  for (const auto &[name, count] : occurrences)
    if (count < metricSets.size())
      partial.push_back(name);
  if (partial.size() == occurrences.size())
    throw Error(fmt::format("the profiles have no metric in common: one has "
                            "{}",
                            join(lists, "; another has ")));
  // The sets may differ only in their order, or in the unit of `samples`.
  if (!partial.empty())
    metadata.warnings.insert(
        fmt::format("only some of the inputs have {}", join(partial, ", ")));
}

/// `cycles:ppp` is `cycles`, but `sched:sched_switch` is not `sched`.
std::string_view withoutModifiers(std::string_view event) {
  std::size_t colon = event.rfind(':');
  bool onlyModifiers =
      event.find_first_not_of("ukhpPGHIDSWe", colon + 1) == event.npos;
  return onlyModifiers ? event.substr(0, colon) : event;
}

/// Throws if `samples` would be a sum of different events of perf's.
void checkEvents(std::initializer_list<const Profile *> profiles) {
  std::set<std::string_view> events;
  for (const Profile *profile : profiles)
    for (const Run &run : profile->metadata().runs)
      if (auto event = run.properties.find("event");
          event != run.properties.end() && !event->second.empty())
        events.insert(withoutModifiers(event->second));
  if (events.size() > 1)
    throw Error(fmt::format("the profiles sample different events, {} and {}, "
                            "which cannot be summed; read each by itself",
                            *events.begin(), *events.rbegin()));
}

bool isRenewed(const side::Kind &kind) {
  return kind.merged == side::Kind::Renew;
}

void requireSameKind(bool hasContexts, const Profile &profile) {
  if (profile.hasContexts() != hasContexts)
    throw Error("a call graph cannot be summed with a profile that has "
                "contexts");
}

/// Calls `work(job)` on `count` threads, and rethrows the first exception.
void inParallel(std::size_t count,
                const std::function<void(std::size_t)> &work) {
  std::vector<std::exception_ptr> failures(count);
  auto attempt = [&](std::size_t job) {
    try {
      work(job);
    } catch (...) {
      failures[job] = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t job = 1; job < count; ++job)
      threads.emplace_back(attempt, job);
    attempt(0);
  }
  for (const std::exception_ptr &failure : failures)
    if (failure)
      std::rethrow_exception(failure);
}

/// Halves the number of partial sums until one is left.
PartialSum reduce(std::vector<PartialSum> sums, bool keepThreads, Ranks ranks) {
  while (sums.size() > 1) {
    std::size_t pairs = sums.size() / 2, left = sums.size() - pairs;
    inParallel(pairs, [&](std::size_t pair) {
      Sum sum(keepThreads, ranks);
      sum.add(std::move(sums[pair]));
      sum.add(std::move(sums[left + pair]));
      sums[pair] = *std::move(sum).finish();
    });
    sums.resize(left);
  }
  return std::move(sums.front());
}

} // namespace

Sum::Sum(bool keepThreads, Ranks ranks)
    : KeepThreads(keepThreads),
      RenewsSpreads(!keepThreads && ranks != Ranks::None),
      Spreads(keepThreads ? Ranks::None : ranks) {}

void Sum::add(Profile input) {
  note(Seen, input);
  hold(std::move(input));
}

void Sum::add(PartialSum part) {
  Seen.metricSets.merge(part.survey.metricSets);
  Seen.mainFiles.merge(part.survey.mainFiles);
  hold(std::move(part.profile));
}

void Sum::hold(Profile profile) {
  if (!Last) {
    HasContexts = profile.hasContexts();
  } else {
    requireSameKind(HasContexts, profile);
    flush();
  }
  Last = std::move(profile);
}

void Sum::flush() {
  if (!Partial)
    Partial.emplace();
  Profile profile = std::move(*Last);
  Copier copier(profile, *Partial, KeepThreads);
  copier.keepAll();
  copier.copyValues({.skipKind = RenewsSpreads ? isRenewed : nullptr});
  Spreads.add(profile, copier);
}

std::optional<PartialSum> Sum::finish() && {
  if (!Last)
    return std::nullopt;
  if (!Partial && (KeepThreads || Last->threads().empty()))
    return PartialSum{std::move(*Last), std::move(Seen)};
  flush();
  Spreads.attachTo(*Partial);
  return PartialSum{std::move(*Partial).finish(), std::move(Seen)};
}

Profile conclude(PartialSum sum) {
  checkEvents({&sum.profile});
  checkMetrics(sum.survey, sum.profile.metadata());
  return sum.survey.mainFiles.size() > 1
             ? unifyCheckouts(sum.profile, sum.survey.mainFiles)
             : std::move(sum.profile);
}

void requireSummable(const Profile &a, const Profile &b) {
  requireSameKind(a.hasContexts(), b);
  checkEvents({&a, &b});
  Survey survey;
  Builder builder;
  for (const Profile *profile : {&a, &b}) {
    note(survey, *profile);
    for (const Metric &metric : profile->metrics())
      builder.metric(metric); // Refuses one name for two units.
  }
  checkMetrics(survey, builder.metadata());
}

Profile merge(std::size_t count,
              const std::function<Profile(std::size_t)> &produce,
              const MergeOptions &options, Ranks ranks) {
  if (count == 0)
    return {};
  std::size_t jobs = std::min<std::size_t>(
      count, options.jobs > 0
                 ? options.jobs
                 : std::max(1U, std::thread::hardware_concurrency()));

  std::vector<PartialSum> sums(jobs);
  std::atomic<std::size_t> next = jobs;
  inParallel(jobs, [&](std::size_t job) {
    Sum sum(options.keepThreads, ranks);
    try {
      for (std::size_t input = job; input < count; input = next++)
        sum.add(produce(input));
    } catch (...) {
      next = count;
      throw;
    }
    sums[job] = *std::move(sum).finish();
  });
  return conclude(reduce(std::move(sums), options.keepThreads, ranks));
}

Profile merge(std::size_t count,
              const std::function<Profile(std::size_t)> &produce,
              const MergeOptions &options) {
  return merge(count, produce, options, Ranks::Mpi);
}

Profile merge(std::span<const Profile> profiles, const MergeOptions &options) {
  return merge(
      profiles.size(), [&](std::size_t input) { return profiles[input]; },
      options);
}

Profile sumThreads(const Profile &profile) {
  Sum sum(/*keepThreads=*/false, Ranks::None);
  sum.add(profile);
  return std::move(sum).finish()->profile;
}

} // namespace bough
