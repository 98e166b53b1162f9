#include "import/SingleCalls.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

void SingleCalls::Sum::add(Value duration) {
  ++calls;
  addChecked(nanos, duration, "the durations of calls");
}

SingleCalls::Call SingleCalls::begin(ContextId context, Value time,
                                     std::vector<side::Argument> arguments) {
  if (context.index >= Tallies.size())
    Tallies.resize(context.index + 1);
  return {context, time, std::move(arguments), Begun++ < MostListed};
}

void SingleCalls::list(const Call &call, Value time) {
  if (call.isListed)
    Tallies[call.context].listed.calls.push_back(
        {call.start, time - call.start});
}

void SingleCalls::end(const Call &call, Value time) {
  list(call, time);
  const Value nanos = time - call.start;
  Tally &tally = Tallies[call.context];
  tally.all.add(nanos);
  tally.extremes = {std::min(tally.extremes.least, nanos),
                    std::max(tally.extremes.most, nanos)};
  ++tally.buckets[side::DurationBucket::numberOf(nanos)];
  for (const side::Argument &argument : call.arguments) {
    auto &[kept, others] = tally.arguments[argument.index];
    bool fits = kept.size() < MostValues || kept.contains(argument.value);
    (fits ? kept[argument.value] : others).add(nanos);
  }
}

void SingleCalls::attachTo(Builder &builder, const Source &source) && {
  if (Begun > MostListed)
    warn(builder, source,
         fmt::format("the timeline has only the first {} of {}; all other "
                     "figures are of the whole trace",
                     grouped(MostListed), counted(Begun, "call")));

  for (ContextId context : Tallies.ids()) {
    Tally tally = std::move(Tallies[context]);
    if (!tally.listed.calls.empty())
      side::attach(builder, context, std::move(tally.listed));
    if (tally.all.calls > 0)
      side::attach(builder, context, tally.extremes,
                   std::max<Value>(tally.all.nanos, 1));
    for (auto [bucket, calls] : tally.buckets)
      side::attach(builder, context, side::DurationBucket::numbered(bucket),
                   calls);

    auto attachValue = [&](const side::Argument &argument, Sum sum) {
      side::attach(builder, context, side::ArgumentCalls{argument}, sum.calls);
      side::attach(builder, context, side::ArgumentTime{argument}, sum.nanos);
    };
    for (const auto &[index, values] : tally.arguments) {
      for (const auto &[value, sum] : values.kept)
        attachValue({index, value}, sum);
      attachValue({.index = index, .pooled = true}, values.others);
      if (values.others.calls > 0)
        warn(builder, source,
             fmt::format("argument {} of {} has over {} values in a context; "
                         "the later ones are summed",
                         index, builder.frames()[builder.frameId(context)].name,
                         grouped(MostValues)));
    }
  }
}

} // namespace bough
