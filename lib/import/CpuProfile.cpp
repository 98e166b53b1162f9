// V8's .cpuprofile, and its older layout with a nested `head`:
// https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile
//
// A sample lasts until the next, which gives `wall`. Columns, `positionTicks`
// and the reasons for deoptimization are ignored.

#include "import/Json.h"
#include "import/Readers.h"
#include "model/Descriptions.h"
#include "support/Text.h"

#include <algorithm>
#include <deque>
#include <fmt/format.h>

namespace bough {
namespace {

class CpuProfileReader {
public:
  Profile read(Source &source) && {
    JsonReader json;
    // The protocol's reply has the profile one level down.
    for (std::string top : {"", "profile/"}) {
      json.each(top + "nodes/*", [&](Json node) { addNode(node); });
      json.each(top + "head", [&](Json head) { addTree(head); });
      json.each(top + "samples/*",
                [&](Json id) { sampleAt(Ids++).node = id.integer(); });
      json.each(top + "timestamps/*",
                [&](Json time) { sampleAt(Times++).nanos = nanos(time); });
      json.each(top + "timeDeltas/*", [&](Json delta) {
        sampleAt(Times++).nanos = toValue(Elapsed += nanos(delta));
      });
      json.each(top + "startTime", [&](Json time) { Start = time.number(); });
      json.each(top + "endTime", [&](Json time) { End = time.number(); });
    }
    json.read(source);
    if (Nodes.empty())
      throw Error("the profile has neither \"nodes\" nor \"head\"");

    if (Ids == 0)
      for (auto &[id, node] : Nodes)
        Output.add(contextOf(id), Count, node.hits);
    for (std::size_t i = 0; i < Ids; ++i)
      Output.add(contextOf(Samples[i].node), Count, 1);
    if (Ids > 0 && (Times == Ids || Times == Ids + 1))
      addTimes();
    else if (Times > 0)
      warn(Output, source,
           fmt::format("ignored the times, as there are {} for {}",
                       grouped(Times), counted(Ids, "sample")));
    return std::move(Output).finish();
  }

private:
  struct Node {
    FrameId frame; ///< None for `(root)`.
    Value hits = 0;
    ContextId context;
  };

  struct Sample {
    Value node = 0, nanos = 0;
  };

  static Value nanos(Json micros) { return toValue(micros.number() * 1000); }

  Sample &sampleAt(std::size_t index) {
    return index < Samples.size() ? Samples[index] : Samples.emplace_back();
  }

  FrameId frameOf(Json call, Value firstLine) {
    Frame frame{.name = call["functionName"].text(),
                .file = call["url"].text(),
                .local = true};
    if (frame.name == "(root)")
      return {};
    if (Json line = call["lineNumber"])
      frame.line = toLine(toValue(line.number() + 1 - firstLine));
    if (frame.file.starts_with("file://"))
      frame.file.erase(0, std::string_view("file://").size());
    if (frame.name.empty())
      frame.name = frame.file.empty()
                       ? "(anonymous)"
                       : fmt::format("(anonymous {}:{})", baseName(frame.file),
                                     frame.line);
    return Output.frame(frame);
  }

  Value define(Json node, FrameId frame) {
    Value id = node.required("id").integer();
    if (!Nodes.try_emplace(id, Node{frame, node["hitCount"].integerOrZero()})
             .second)
      throw Error(fmt::format("node {} is defined twice", id));
    return id;
  }

  void addNode(Json node) {
    Value id = define(node, frameOf(node.required("callFrame"), 0));
    for (Json child : node["children"])
      Parents[child.integer()] = id;
    if (Json parent = node["parent"])
      Parents[id] = parent.integer();
  }

  void addTree(Json head) {
    IsOld = true;
    for (std::vector pending{head}; !pending.empty();) {
      Json node = pending.back();
      pending.pop_back();
      Value id = define(node, frameOf(node, 1));
      for (Json child : node["children"]) {
        Parents[child.required("id").integer()] = id;
        pending.push_back(child);
      }
    }
  }

  ContextId contextOf(Value id) {
    ContextId context = Root;
    std::vector<Node *> path;
    for (;;) {
      auto node = Nodes.find(id);
      if (node == Nodes.end())
        throw Error(fmt::format("node {} is used but not defined", id));
      if (node->second.context) {
        context = node->second.context;
        break;
      }
      if (path.size() == Nodes.size())
        throw Error(fmt::format("node {} is its own ancestor", id));
      path.push_back(&node->second);
      auto parent = Parents.find(id);
      if (parent == Parents.end())
        break;
      id = parent->second;
    }
    for (; !path.empty(); path.pop_back()) {
      if (FrameId frame = path.back()->frame)
        context = Output.child(context, frame);
      path.back()->context = context;
    }
    return context;
  }

  /// A delta can be negative, as samples reach V8's buffer out of order.
  void addTimes() {
    MetricId wall = Output.metric(metrics::Wall);
    Output.describe(wall, sampledBy(metrics::Samples));
    // The old layout gives its end in seconds, or as one more timestamp.
    Real until = IsOld ? Samples.back().nanos : (End - Start) * 1000;
    Samples.resize(Ids);
    std::ranges::stable_sort(Samples, {}, &Sample::nanos);
    until = std::max<Real>(until, Samples.back().nanos);
    for (; !Samples.empty(); Samples.pop_back()) {
      const Sample &sample = Samples.back();
      Output.add(contextOf(sample.node), wall, toValue(until - sample.nanos));
      until = sample.nanos;
    }
  }

  Builder Output;
  MetricId Count = Output.metric(metrics::Samples);
  std::map<Value, Node> Nodes;
  std::map<Value, Value> Parents;
  /// Ids and times come in separate arrays, so one must wait for the other.
  std::deque<Sample> Samples;
  std::size_t Ids = 0, Times = 0;
  Real Start = 0, End = 0, Elapsed = 0;
  bool IsOld = false;
};

} // namespace

bool isCpuProfile(std::string_view head) {
  return JsonReader::has(
      head, {"nodes/*/callFrame", "profile/nodes/*/callFrame", "timeDeltas",
             "head/functionName", "head/children", "timestamps", "samples/*"});
}

Profile readCpuProfile(Source &source) {
  return CpuProfileReader().read(source);
}

} // namespace bough
