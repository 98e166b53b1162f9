#ifndef BOUGH_IMPORT_V8SAMPLES_H
#define BOUGH_IMPORT_V8SAMPLES_H

#include "import/Json.h"
#include "import/NodeTree.h"

#include <deque>

namespace bough {

/// The frame for one of V8's `callFrame`s; none for `(root)`. `firstLine` is
/// the number that the file gives to the first line of a script.
FrameId v8Frame(Builder &builder, Json call, Value firstLine = 0);

/// Adds an element of a profile's `nodes` to `tree`, and returns its id.
Value addV8Node(Builder &builder, NodeTree &tree, Json node);

struct TimedSample {
  Value node = 0, nanos = 0;
};

/// Charges each sample with the time until the next one, and the last sample
/// with the time until `end`. The samples may be in any order, since V8 does
/// not write them in order.
void chargeIntervals(Builder &builder, MetricId metric,
                     std::deque<TimedSample> samples, Real end,
                     const std::function<ContextId(Value node)> &contextOf);

} // namespace bough

#endif
