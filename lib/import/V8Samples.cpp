#include "import/V8Samples.h"

#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

FrameId v8Frame(Builder &builder, Json call, Value firstLine) {
  Frame frame{.name = call["functionName"].text(),
              .file = pathOfUrl(call["url"].text()),
              .local = true};
  if (frame.name == "(root)")
    return {};
  if (Json line = call["lineNumber"])
    frame.line = toLine(toValue(line.number() + 1 - firstLine));
  if (frame.name.empty())
    frame.name = frame.file.empty()
                     ? "(anonymous)"
                     : fmt::format("(anonymous {}:{})", baseName(frame.file),
                                   frame.line);
  return builder.frame(frame);
}

Value addV8Node(Builder &builder, NodeTree &tree, Json node) {
  Value id = node.required("id").integer();
  tree.define(id, v8Frame(builder, node.required("callFrame")));
  for (Json child : node["children"])
    tree.setParent(child.integer(), id);
  if (Json parent = node["parent"])
    tree.setParent(id, parent.integer());
  return id;
}

void chargeIntervals(Builder &builder, MetricId metric,
                     std::deque<TimedSample> samples, Real end,
                     const std::function<ContextId(Value node)> &contextOf) {
  std::ranges::stable_sort(samples, {}, &TimedSample::nanos);
  for (; !samples.empty(); samples.pop_back()) {
    auto [node, nanos] = samples.back();
    builder.add(contextOf(node), metric,
                toValue(std::max<Real>(end - nanos, 0)));
    end = nanos;
  }
}

} // namespace bough
