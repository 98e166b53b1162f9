// speedscope's own format, with sampled and evented profiles:
// https://github.com/jlfwong/speedscope/blob/main/src/lib/file-format-spec.ts
//
// Each profile of a file becomes a thread. Its unit picks the metric: `time`,
// `bytes`, or `samples` if it has none. Columns are ignored.

#include "import/DecimalCounts.h"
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

  std::string type, name, unit;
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
    if (!result.type.empty() && result.type != "evented" &&
        result.type != "sampled")
      throw Error("there is no type of profile " + excerpt(result.type));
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

/// Returns whether a fraction of a byte was lost.
bool addTree(Builder &builder, const Tree &tree,
             const std::vector<FrameId> &frames,
             std::optional<DecimalCounts> &counts) {
  Metric kind = metricFor(tree.unit);
  MetricId metric;
  if (kind != metrics::Samples)
    metric = builder.metric(kind);
  else if (!counts)
    counts.emplace();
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
    ContextId context =
        contexts.size() == 1 ? unattributed(builder, thread) : contexts.back();
    Real fraction = node.weight - std::round(node.weight);
    if (!metric)
      counts->add(context, toValue(node.weight), static_cast<double>(fraction));
    else
      builder.add(context, metric,
                  round(node.weight * std::max<Value>(nanos, 1)));
    rounded |= kind.unit == "bytes" && fraction != 0;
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
  std::size_t active = 0;

  JsonReader json;
  json.each("shared/frames/*", [&](Json frame) {
    frames.push_back(
        builder.frame({.name = frame.required("name").text(),
                       .file = pathOfUrl(frame["file"].text()),
                       .line = toLine(frame["line"].integerOrZero()),
                       .local = true}));
  });
  json.each("activeProfileIndex", [&](Json v) { active = v.integerOrZero(); });
  json.each("profiles/*/type", [&](Json v) { tree.result.type = v.text(); });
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
  std::optional<DecimalCounts> counts;
  for (const Tree &each : trees)
    if (addTree(builder, each, frames, counts))
      warn(builder, source, "fractions of a byte were rounded");
  if (counts)
    counts->addTo(builder, source);
  builder.metadata().preferredMetric =
      metricFor(trees[active < trees.size() ? active : 0].unit).name;
  return std::move(builder).finish();
}

} // namespace bough
