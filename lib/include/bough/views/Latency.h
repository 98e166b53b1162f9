#ifndef BOUGH_VIEWS_LATENCY_H
#define BOUGH_VIEWS_LATENCY_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Latency : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  /// The calls of a context in which one argument had one value.
  struct Argument {
    Value index = 0; ///< Among the function's parameters, from 0.
    /// The value as the trace spelt it. It is none in the row that sums the
    /// values which were too many to keep.
    std::optional<std::string> value;
    Value calls = 0, total = 0;
  };

  /// The timed calls of one context, in nanoseconds. A duration includes all
  /// that the call did, even callees that a filter leaves out.
  struct Row {
    ContextId context;
    Value calls = 0, total = 0;
    Value least = 0, most = 0;
    /// If true, `least` and `most` are only bounds, and no call need have taken
    /// just that long. This can happen for an interval.
    bool bounded = false;
    /// These come from a histogram, and are within an eighth of the truth.
    Value median = 0, p90 = 0, p99 = 0;
    /// Sorted by index and then by value, with numbers first. Only the traces
    /// of Perun's PIN tool record arguments.
    std::vector<Argument> arguments;
  };

  /// The greatest total first.
  std::vector<Row> rows;
};

/// How long did single calls take? It needs the timed mode or one of Perun's
/// raw traces, and shows system frames by default.
Latency latency(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Latency &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
