// What all commands that read a profile have in common.

#ifndef BOUGH_TOOLS_READING_H
#define BOUGH_TOOLS_READING_H

#include "Command.h"
#include "Terminal.h"
#include "bough/IO.h"
#include "bough/views/View.h"

namespace bough::cli {

/// The options that choose a metric and a part of a profile.
class SelectionOptions {
public:
  /// `usual` is what becomes of system frames unless the user says.
  explicit SelectionOptions(SystemFrames usual = SystemFrames::Collapse)
      : System(usual == SystemFrames::Show ? "show" : "collapse") {}

  void declare(Options &options);
  /// What the user has chosen.
  views::Selection get() const;

private:
  views::Selection Chosen;
  std::string System, SplitBy;
  bool NoLoops = false;
};

/// The INPUT arguments, which are summed into one profile.
class Inputs {
public:
  explicit Inputs(SystemFrames usual) : Usual(usual), Chosen(usual) {}

  /// Call this last, as it adds a group of options.
  void declare(Options &options);

  /// The paths given, or else those of the runs that are being recorded here,
  /// or else those of the newest run.
  std::vector<std::string> paths() const;
  /// Like paths(), for a command that reads each rank by itself.
  std::vector<std::string> pathsOfRanks() const;
  bool isOneRun() const;
  views::Selection selection() const { return Chosen.get(); }

  /// Loads them and applies --since. Threads may be summed unless they are to
  /// be kept.
  Profile load(bool keepThreads = false) const;
  /// Loads and filters, and prints the warnings.
  Profile read(bool keepThreads = false) const;

private:
  Profile loadNewest(const LoadOptions &options) const;

  std::vector<std::string> Paths;
  std::string Since, TraceMetadata;
  SystemFrames Usual;
  SelectionOptions Chosen;
};

/// Adds --debug-dir, for a command that may read recordings.
void declareDebugFolders(Options &options);

/// Prints what a reader of a profile has to know, each after `prefix`.
void printWarnings(const Metadata &metadata, std::string_view prefix = "");

/// "3 runs of ./app big.json"
std::string describeRuns(const Metadata &metadata);
/// "json.cpp:12", or nothing if the file is not known.
std::string describePlace(const Frame &frame);

} // namespace bough::cli

#endif
