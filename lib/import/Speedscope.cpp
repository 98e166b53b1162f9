// speedscope's own format, with sampled and evented profiles:
// https://github.com/jlfwong/speedscope/blob/main/src/lib/file-format-spec.ts
//
// Each profile of a file becomes a thread. Its unit picks the metric: `time`,
// `bytes`, or `samples` if it has none. Columns are ignored.

#include "import/Json.h"
#include "import/Readers.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <cmath>
#include <deque>
#include <fmt/format.h>
#include <tsl/robin_map.h>

namespace bough {
namespace {

/// One profile, as a tree of indices into a table of frames that may come last.
struct Tree {
  struct Node {
    std::uint32_t parent = 0, frame = 0;
    Real weight = 0;
  };

  std::string name, unit;
  std::vector<Node> nodes{1};
};

std::uint32_t frameIndex(Json json) {
  Value index = json.integer();
  if (index < 0 || index > UINT32_MAX)
    throw Error(fmt::format("there is no frame {}", index));
  return index;
}

class TreeReader {
public:
  void addSample(Json stack) {
    std::uint32_t node = 0;
    for (Json frame : stack)
      node = child(node, frameIndex(frame));
    Stacks.push_back(node);
    pairUp();
  }

  void addWeight(Json weight) {
    Weights.push_back(weight.number());
    pairUp();
  }

  void addEvent(Json event) {
    advanceTo(event.required("at").number());
    std::uint32_t frame = frameIndex(event.required("frame"));
    const std::string &type = event["type"].text();
    if (type == "O")
      Current = child(Current, frame);
    else if (type != "C")
      throw Error("expected the type \"O\" or \"C\", found " + excerpt(type));
    else if (Current == 0 || result.nodes[Current].frame != frame)
      throw Error(fmt::format("frame {} is closed but is not the innermost "
                              "that is open",
                              frame));
    else
      Current = result.nodes[Current].parent;
  }

  void checkComplete() const {
    if (!Stacks.empty() || !Weights.empty())
      throw Error("\"samples\" and \"weights\" differ in length");
    if (Current != 0)
      throw Error(
          fmt::format("frame {} is never closed", result.nodes[Current].frame));
  }

  Tree result;

private:
  std::uint32_t child(std::uint32_t parent, std::uint32_t frame) {
    auto [entry, isNew] =
        Children.try_emplace({parent, frame}, result.nodes.size());
    if (isNew)
      result.nodes.push_back({parent, frame});
    return entry->second;
  }

  void pairUp() {
    if (Stacks.empty() || Weights.empty())
      return;
    result.nodes[Stacks.front()].weight += Weights.front();
    Stacks.pop_front();
    Weights.pop_front();
  }

  void advanceTo(Real time) {
    if (Now && time < *Now)
      throw Error("time runs backwards");
    if (Current != 0)
      result.nodes[Current].weight += time - *Now;
    Now = time;
  }

  tsl::robin_map<Words<2>, std::uint32_t, WordsHash> Children;
  /// Whichever of the two arrays comes first waits here for the other.
  std::deque<std::uint32_t> Stacks;
  std::deque<Real> Weights;
  std::uint32_t Current = 0;
  std::optional<Real> Now;
};

Metric metricFor(const std::string &unit) {
  if (nanosIn(unit))
    return {"time", "nanoseconds"};
  if (unit == "bytes")
    return {"bytes", "bytes"};
  if (unit == "none" || unit.empty())
    return metrics::Samples;
  throw Error("there is no unit " + excerpt(unit));
}

/// Returns whether a fraction of a count was lost.
bool addTree(Builder &builder, const Tree &tree,
             const std::vector<FrameId> &frames) {
  Metric kind = metricFor(tree.unit);
  MetricId metric = builder.metric(kind);
  if (builder.metadata().preferredMetric.empty())
    builder.metadata().preferredMetric = kind.name;
  ThreadId thread = builder.thread({.name = tree.name});
  Value nanos = nanosIn(tree.unit);

  Rounder round;
  bool rounded = false;
  std::vector<ContextId> contexts;
  for (const Tree::Node &node : tree.nodes) {
    if (!contexts.empty() && node.frame >= frames.size())
      throw Error(fmt::format("the profile {} uses frame {}, but there are {}",
                              excerpt(tree.name), node.frame,
                              counted(frames.size(), "frame")));
    contexts.push_back(contexts.empty()
                           ? Root
                           : restoreChild(builder, contexts[node.parent],
                                          frames[node.frame], thread));
    if (node.weight == 0)
      continue;
    builder.add(contexts.size() == 1 ? unattributed(builder, thread)
                                     : contexts.back(),
                metric, round(nanos ? node.weight * nanos : node.weight));
    rounded |= !nanos && node.weight != std::round(node.weight);
  }
  return rounded;
}

} // namespace

bool isSpeedscope(std::string_view head) {
  return JsonReader::has(head, {"shared/frames", "profiles/*/events",
                                "profiles/*/samples", "profiles/*/weights"});
}

Profile readSpeedscope(Source &source) {
  Builder builder;
  std::vector<FrameId> frames;
  std::vector<Tree> trees;
  TreeReader tree;

  JsonReader json;
  json.each("shared/frames/*", [&](Json frame) {
    frames.push_back(
        builder.frame({.name = frame.required("name").text(),
                       .file = frame["file"].text(),
                       .line = toLine(frame["line"].integerOrZero()),
                       .local = true}));
  });
  json.each("profiles/*/name", [&](Json v) { tree.result.name = v.text(); });
  json.each("profiles/*/unit", [&](Json v) { tree.result.unit = v.text(); });
  json.each("profiles/*/samples/*", [&](Json v) { tree.addSample(v); });
  json.each("profiles/*/weights/*", [&](Json v) { tree.addWeight(v); });
  json.each("profiles/*/events/*", [&](Json v) { tree.addEvent(v); });
  json.after("profiles/*", [&] {
    tree.checkComplete();
    trees.push_back(std::move(tree.result));
    tree = {};
  });
  json.read(source);

  if (trees.empty())
    throw Error("\"profiles\" is missing or empty");
  for (const Tree &each : trees)
    if (addTree(builder, each, frames))
      warn(builder, source, "weights with a fraction were rounded");
  return std::move(builder).finish();
}

} // namespace bough
