#ifndef BOUGH_VIEWS_HISTORY_H
#define BOUGH_VIEWS_HISTORY_H

#include "bough/Diff.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct HistoryOptions {
  /// Whole names with ";" or " > " between them, each anywhere below the one
  /// before. Empty is the whole program.
  std::string context;
  /// The least relative change that counts as one. By default it is 1% for
  /// `cost` and 5% for other metrics.
  std::optional<double> threshold;
  /// Takes only the runs that have these.
  Properties parameters;
  /// How the names in causes are spelt.
  Spelling spelling = Spelling::Exported;
};

/// The profiles of one workload at one commit.
struct Measurement {
  std::string commit; ///< Empty for a file that names none.
  bool modified = false;
  std::string committed, parent, subject;
  /// The command without the program's folder, which may name the build.
  std::vector<std::string> command;
  Properties parameters;
  std::int64_t startNanos = 0;
  /// Repeats of one run, each as the paths to load().
  std::vector<std::vector<std::string>> inputs;

  /// "1a2b3c4d", with a "+" if it was modified; or else the name of the file.
  std::string label() const;
  /// "app big.json (n=10)"
  std::string workload() const;
};

struct History {
  /// One metric at one commit.
  struct Figure {
    /// From the commit before. Both sides are alike if that lacks the metric.
    Delta delta;
    /// Where both commits have `cost`, that alone decides, unless another
    /// metric was named.
    bool changed = false;
    /// If it changed, the path of the context that has most to do with that.
    std::vector<std::string> cause;
  };

  struct Commit : Measurement {
    /// By the name of the metric.
    std::map<std::string, Figure> figures;
  };

  /// The commits that can be compared, the oldest first.
  struct Series {
    /// The metric that was named, or else `cost` or the default, and the
    /// counts.
    std::vector<std::pair<std::string, MetricDescription>> metrics;
    std::vector<Commit> commits;
    /// That of the first metric.
    double threshold = 0;
  };

  std::string context;
  /// One, or one for each workload if some commit was measured with several.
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
