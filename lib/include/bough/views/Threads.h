#ifndef BOUGH_VIEWS_THREADS_H
#define BOUGH_VIEWS_THREADS_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Threads : View {
  struct Wait {
    std::string kind;
    Value start = 0, nanos = 0;
  };

  /// Times are in nanoseconds from the start of the thread's run.
  struct Row {
    ThreadId thread;
    Value creator = 0; ///< The id of the thread that started it, if known.
    /// The first function of the user's own that it runs or, failing that, its
    /// outermost function. It is none if the thread has neither.
    ContextId routine;
    /// If the thread has not ended, `end` is the end of its run.
    Value start = 0, end = 0;
    bool ended = false;
    /// CPU time divided by elapsed time. For an interval, only the part of each
    /// that lies within it counts. It is zero if no elapsed time is known.
    double utilisation = 0;
    /// How long the thread waited in the selected stacks.
    Value waited = 0;
    /// The thread's most recent long waits, in the order of their start.
    std::vector<Wait> waits;
    /// The parts of its CPU time, if the profile tells them apart.
    std::optional<Value> userNanos, systemNanos;
    /// What views::sharing() calls it, if it ran in the sharing mode.
    std::optional<unsigned> number;
  };

  /// The threads in the order of their start. An interval lacks those that
  /// ended before it.
  std::vector<Row> rows;
};

/// When did each thread live, and how busy was it? A row is about the whole
/// thread, so the filters of stacks choose only what `waited` and `total`
/// count.
Threads threads(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Threads &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
