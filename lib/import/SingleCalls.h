#ifndef BOUGH_IMPORT_SINGLECALLS_H
#define BOUGH_IMPORT_SINGLECALLS_H

#include "import/Importing.h"
#include "sidedata/Arguments.h"
#include "sidedata/Timing.h"

namespace bough {

/// Collects what a trace says of single calls, which sums over a context would
/// lose: their durations, their arguments and their places in time. Its memory
/// does not grow with the length of the trace.
class SingleCalls {
public:
  /// How many calls, from the first, are kept one by one.
  static constexpr std::size_t MostListed = 100'000;
  /// How many values of one argument are told apart in a context.
  static constexpr std::size_t MostValues = 10'000;

  /// A call that has begun.
  struct Call {
    ContextId context;
    Value start = 0;
    std::vector<side::Argument> arguments;
    bool isListed = false;
  };

  Call begin(ContextId context, Value time,
             std::vector<side::Argument> arguments);
  /// Ends a call. Its start must not be negative, and `time` must not be before
  /// it.
  void end(const Call &call, Value time);
  /// Ends a call that was not seen to return, and so has no duration.
  void abandon(const Call &call, Value time) { list(call, time); }

  /// Attaches it all as side data, and warns of what was past the limits.
  void attachTo(Builder &builder, const Source &source) &&;

private:
  struct Sum {
    Value calls = 0, nanos = 0;
    void add(Value duration);
  };

  struct Values {
    std::map<std::string, Sum> kept;
    Sum others;
  };

  struct Tally {
    Sum all;
    side::Extremes extremes{.least = INT64_MAX};
    /// The calls in each bucket of the histogram.
    std::map<unsigned, Value> buckets;
    /// By the argument's index.
    std::map<Value, Values> arguments;
    side::Trace listed;
  };

  void list(const Call &call, Value time);

  Column<ContextId, Tally> Tallies;
  std::size_t Begun = 0;
};

} // namespace bough

#endif
