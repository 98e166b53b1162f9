#include "bough/Merge.h"

#include "support/Text.h"
#include "transform/Copier.h"
#include "transform/Matching.h"

#include <atomic>
#include <fmt/core.h>
#include <optional>
#include <thread>

namespace bough {
namespace {

/// What has to be known of the inputs as a whole.
struct Survey {
  /// The sets of metrics that the inputs have.
  std::set<std::vector<Metric>> metricSets;
  /// The files in which `main` was seen.
  std::set<std::string> mainFiles;

  void add(const Profile &profile) {
    if (profile.size() > 1)
      metricSets.insert(profile.metrics());
    if (std::string_view file = mainFile(profile.frames()); !file.empty())
      mainFiles.emplace(file);
  }

  void add(Survey &&other) {
    metricSets.merge(other.metricSets);
    mainFiles.merge(other.mainFiles);
  }

  /// Throws unless a metric is in every input, and warns of the others.
  void checkMetrics(Metadata &metadata) const {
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
    metadata.warnings.insert(
        fmt::format("only some of the inputs have {}", join(partial, ", ")));
  }
};

/// A running sum. A single profile passes through it without being copied.
class Sum {
public:
  explicit Sum(bool keepThreads) : KeepThreads(keepThreads) {}

  void add(Profile profile) {
    if (!Last) {
      HasContexts = profile.hasContexts();
    } else {
      if (profile.hasContexts() != HasContexts)
        throw Error("a call graph cannot be summed with a profile that has "
                    "contexts");
      flush();
    }
    Last = std::move(profile);
  }

  /// None if nothing was added.
  std::optional<Profile> finish() && {
    if (!Last || (!Partial && (KeepThreads || Last->threads().empty())))
      return std::move(Last);
    flush();
    return std::move(*Partial).finish();
  }

private:
  void flush() {
    if (!Partial)
      Partial.emplace();
    Profile profile = std::move(*Last);
    Copier copier(profile, *Partial, KeepThreads);
    copier.keepAll();
    copier.copyValues();
  }

  bool KeepThreads, HasContexts = true;
  std::optional<Profile> Last;
  std::optional<Builder> Partial;
};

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
Profile reduce(std::vector<Profile> sums, bool keepThreads) {
  while (sums.size() > 1) {
    std::size_t pairs = sums.size() / 2, left = sums.size() - pairs;
    inParallel(pairs, [&](std::size_t pair) {
      Sum sum(keepThreads);
      sum.add(std::move(sums[pair]));
      sum.add(std::move(sums[left + pair]));
      sums[pair] = *std::move(sum).finish();
    });
    sums.resize(left);
  }
  return sums.front();
}

} // namespace

Profile merge(std::size_t count,
              const std::function<Profile(std::size_t)> &produce,
              const MergeOptions &options) {
  if (count == 0)
    return {};
  std::size_t jobs = std::min<std::size_t>(
      count, options.jobs > 0
                 ? options.jobs
                 : std::max(1U, std::thread::hardware_concurrency()));

  std::vector<Profile> sums(jobs);
  std::vector<Survey> surveys(jobs);
  std::atomic<std::size_t> next = jobs;
  inParallel(jobs, [&](std::size_t job) {
    Sum sum(options.keepThreads);
    try {
      for (std::size_t input = job; input < count; input = next++) {
        Profile profile = produce(input);
        surveys[job].add(profile);
        sum.add(std::move(profile));
      }
    } catch (...) {
      next = count;
      throw;
    }
    sums[job] = *std::move(sum).finish();
  });

  Survey all;
  for (Survey &survey : surveys)
    all.add(std::move(survey));
  Profile result = reduce(std::move(sums), options.keepThreads);
  all.checkMetrics(result.metadata());
  return all.mainFiles.size() > 1 ? unifyCheckouts(result, all.mainFiles)
                                  : result;
}

Profile merge(std::span<const Profile> profiles, const MergeOptions &options) {
  return merge(
      profiles.size(), [&](std::size_t input) { return profiles[input]; },
      options);
}

Profile sumThreads(const Profile &profile) {
  Sum sum(/*keepThreads=*/false);
  sum.add(profile);
  return *std::move(sum).finish();
}

} // namespace bough
