#ifndef BOUGH_METADATA_H
#define BOUGH_METADATA_H

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace bough {

using Properties = std::map<std::string, std::string>;

/// How a run ended.
enum class Ending : std::uint8_t {
  Unknown,   ///< The source does not say; most imported formats do not.
  Exited,    ///< Run::status is the exit status.
  Signalled, ///< Run::status is the signal.
  CutShort,  ///< It did not reach its end, for a reason that is not known.
  Running,   ///< The profile is a snapshot of a live process.
};

/// One execution of a command, with all the processes that it started. What is
/// not known is empty or zero.
struct Run {
  std::int64_t startNanos = 0; ///< Since the Unix epoch.
  std::int64_t wallNanos = 0;
  std::vector<std::string> command;
  std::string host;
  std::string commit;
  Ending ending = Ending::Unknown;
  std::int32_t status = 0;
  /// What the user has said of the run, such as the size of the input.
  Properties parameters;
  /// What the profiler has noted about the run. `bough info` shows these.
  Properties properties;

  friend auto operator<=>(const Run &, const Run &) = default;
};

/// A thread, or several that have been summed.
struct Thread {
  std::uint32_t run = 0;       ///< An index into Metadata::runs.
  std::int64_t startNanos = 0; ///< Since the Unix epoch.
  std::int64_t pid = 0;
  std::int64_t tid = 0;
  std::string name;
  std::int64_t endNanos = 0; ///< Zero while it runs.
  std::int64_t cpuNanos = 0;
  /// How many ended threads this row sums, or zero for a single thread.
  std::int64_t summedThreads = 0;
  Properties properties;

  friend auto operator<=>(const Thread &, const Thread &) = default;
};

/// An executable or a shared library.
struct Module {
  std::string path;
  std::string buildId; ///< In hexadecimal.
  bool instrumented = false;

  friend auto operator<=>(const Module &, const Module &) = default;
};

/// Where a profile came from, and what it lacks.
struct Metadata {
  std::vector<Run> runs;
  std::set<Module> modules;
  /// Whatever was capped, skipped or cut short. Every view prints these.
  std::set<std::string> warnings;
  /// The metric that the source wants shown first, if it has a wish.
  std::string preferredMetric;

  bool operator==(const Metadata &) const = default;
};

} // namespace bough
#pragma GCC visibility pop

#endif
