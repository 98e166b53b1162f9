#ifndef BOUGH_VIEWS_HISTORY_H
#define BOUGH_VIEWS_HISTORY_H

#include "bough/Diff.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct HistoryOptions {
  /// The context to follow, as whole names with ";" or " > " between them. Each
  /// name may lie anywhere below the one before. If this is empty, the whole
  /// program is followed.
  std::string context;
  /// The least relative change that counts as one. By default it is 1% for
  /// `cost` and 5% for other metrics.
  std::optional<double> threshold;
  /// Only the runs that have all these parameters are read.
  Properties parameters;
  /// How the names in causes are spelt.
  Spelling spelling = Spelling::Exported;
};

/// The profiles of one workload at one commit.
struct Revision {
  std::string commit; ///< Empty for a file that names none.
  bool modified = false;
  std::string committed, parent, subject;
  /// The command without the program's folder, which may name the build.
  std::vector<std::string> command;
  Properties parameters;
  std::int64_t startNanos = 0;
  /// The repeats of the run, each as the paths to give to load().
  std::vector<std::vector<std::string>> inputs;

  /// Returns the commit's short hash, as "1a2b3c4d", followed by "+" if the
  /// checkout was modified. Without a commit, it returns the name of the file.
  std::string label() const;
  /// Returns the command and its parameters, as in "app big.json (n=10)".
  std::string workload() const;
};

struct History {
  /// One metric at one commit.
  struct Figure {
    /// The change since the commit before. If that lacks the metric, both sides
    /// have this commit's value.
    Delta delta;
    /// Whether the change is significant and above the threshold. If both
    /// commits have `cost` and the selection names no other metric, only `cost`
    /// can count as changed.
    bool changed = false;
    /// If it changed, the path of the context that has most to do with that.
    std::vector<std::string> cause;
  };

  struct Commit : Revision {
    /// By the name of the metric.
    std::map<std::string, Figure> figures;
  };

  /// The commits that can be compared, the oldest first.
  struct Series {
    /// The metric that the selection names. If it names none, these are `cost`
    /// or else the default metric, followed by calls and iterations.
    std::vector<std::pair<std::string, MetricDescription>> metrics;
    std::vector<Commit> commits;
    /// The threshold that was applied to the first metric.
    double threshold = 0;
  };

  std::string context;
  /// There is a single series, unless some commit was measured with several
  /// workloads. Then each workload has its own.
  std::vector<Series> series;
  std::vector<std::string> warnings;
};

/// At which commits did a context's cost change? `paths` are stored profiles or
/// folders of them. The order is that of git if the working folder's repository
/// knows every commit, and otherwise that of their dates. System frames are
/// treated as by compare().
History history(std::span<const std::string> paths,
                const Selection &selection = {},
                const HistoryOptions &options = {});

void writeJson(std::ostream &out, const History &view);

} // namespace bough::views
#pragma GCC visibility pop

#endif
