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
    /// As the trace spelt it. None for the values that were too many to keep.
    std::optional<std::string> value;
    Value calls = 0, total = 0;
  };

  /// The timed calls of one context, in nanoseconds. A duration includes all
  /// that the call did, even callees that a filter leaves out.
  struct Row {
    ContextId context;
    Value calls = 0, total = 0;
    Value least = 0, most = 0;
    /// Whether it is only known that the calls lie between those two, as it may
    /// be for an interval.
    bool bounded = false;
    /// These come from a histogram, and are within an eighth of the truth.
    Value median = 0, p90 = 0, p99 = 0;
    /// By index and then by value, numbers first. Only PIN's traces have any.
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
