// What all commands that read a profile have in common.

#ifndef BOUGH_TOOLS_READING_H
#define BOUGH_TOOLS_READING_H

#include "Command.h"
#include "Terminal.h"
#include "bough/Filter.h"

namespace bough::cli {

/// The options that choose a metric and a part of a profile.
class Selection {
public:
  /// `system` is what becomes of system frames unless the user says.
  explicit Selection(SystemFrames system = SystemFrames::Collapse);

  void declare(Options &options);

  bool collapses() const { return System == "collapse"; }
  /// Whether apply() looks at threads.
  bool needsThreads() const;
  SystemFrames system() const;
  Profile apply(const Profile &profile) const {
    return apply(profile, system());
  }
  /// The same filters, with another treatment of system frames.
  Profile apply(const Profile &profile, SystemFrames system) const;

  /// Empty unless the user named one.
  const std::string &metricName() const { return MetricName; }
  /// The one that the user named, or the default. Throws if there is none.
  MetricId metric(const Profile &profile) const;

private:
  SystemFrames Collapsing = SystemFrames::Collapse;
  Filter Filters;
  std::string MetricName, System, SplitBy;
  bool NoLoops = false;
};

/// The INPUT arguments, which are summed into one profile.
class Inputs {
public:
  explicit Inputs(SystemFrames system = SystemFrames::Collapse)
      : selection(system) {}

  /// Call this last, as it adds a group of options.
  void declare(Options &options);

  /// The paths given, or else those of the newest run.
  std::vector<std::string> paths() const;
  bool isOneRun() const;
  /// Loads and filters, and prints the warnings.
  Profile read(bool keepThreads = false) const;
  Profile readUnfiltered(bool keepThreads) const;
  /// Like read(), but each run that has no MPI ranks counts as one, and is
  /// filtered before it is summed. So every context has its spread.
  Profile readAsRanks() const;

  Selection selection;

private:
  std::vector<std::string> Paths;
  std::string Since;
};

/// Prints what a reader of `profile` has to know, each after `prefix`.
void printWarnings(const Profile &profile, std::string_view prefix = "");
/// The stored warnings, and one for runs that did not reach their end.
std::vector<std::string> warningsOf(const Metadata &metadata);

/// "exit status 0", "killed by signal 9 (Killed)"; empty if it is not known.
std::string describeEnding(const Run &run);
/// "3 runs of ./app big.json"
std::string describeRuns(const Metadata &metadata);
/// "2024-05-01 12:00:00 UTC", or nothing for zero.
std::string describeTime(std::int64_t nanos);
/// "json.cpp:12", or nothing if the file is not known.
std::string describePlace(const Frame &frame);

} // namespace bough::cli

#endif
