#ifndef BOUGH_VIEWS_DIFF_H
#define BOUGH_VIEWS_DIFF_H

#include "bough/Explanation.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

/// Selects the same part of both profiles, and compares them. By default system
/// frames are collapsed and keep their counts, so that no change in them is
/// lost.
Diff compare(const Profile &before, const Profile &after,
             const Selection &selection = {});

struct DiffOptions {
  /// What a row is.
  enum class By : std::uint8_t { Cause, Context, Function, Edge, Edit };

  By by = By::Cause;
  /// Scales the earlier profile to the total of the later one.
  bool normalize = false;
  /// The most causes to give. Zero gives all of them, and fills in the
  /// functions too.
  std::size_t causes = 0;
};

struct Difference {
  struct CauseRow : Cause {
    /// How often the context was called or, if it is a loop, iterated.
    Delta times;
  };

  struct ContextRow {
    ContextId context;
    Delta self, inclusive;
  };

  /// A step from the earlier tree to the later one. An insertion has no `from`
  /// and a deletion no `to`; with both, a context is renamed.
  struct Edit {
    ContextId from, to;
  };

  /// The comparison. All ids in this view refer to its tree.
  Diff diff;
  std::string metric;
  DiffOptions options;
  Delta total;
  /// How many repeats of one run each side's figures are the mean of.
  std::size_t beforeRepeats = 1, afterRepeats = 1;

  // Only the rows that the options ask for are filled in. Contexts are listed
  // with parents first, and other rows with the greatest change first.
  std::vector<CauseRow> causes;
  /// How many causes there are, including those beyond the limit.
  std::size_t causeCount = 0;
  std::vector<ContextRow> contexts;
  std::vector<Diff::Function> functions;
  std::vector<Diff::Edge> edges;
  /// If causes were asked for and the metric is `cost`, this traces the change
  /// to the functions whose behaviour changed.
  std::optional<Explanation> explanation;
  /// What a reader of the figures has to know, beside the profiles' warnings.
  std::vector<std::string> remarks;
  /// A shortest edit script, in pre-order. Its length is the trees' edit
  /// distance. Asking for it throws if a tree has over 10,000 contexts.
  std::vector<Edit> edits;
};

/// What changed between two profiles, and where? The costs of Google Benchmark
/// binaries are compared by benchmark and iteration, as check() does.
Difference diff(const Profile &before, const Profile &after,
                const Selection &selection = {},
                const DiffOptions &options = {});
/// Like the above, for a result of compare(). If `metric` is empty, the default
/// is used.
Difference diff(const Diff &compared, const std::string &metric,
                const DiffOptions &options = {});

void writeJson(std::ostream &out, const Difference &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
