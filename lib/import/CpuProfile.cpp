// V8's .cpuprofile, and its older layout with a nested `head`:
// https://chromedevtools.github.io/devtools-protocol/tot/Profiler/#type-Profile
//
// A sample lasts until the next, which gives `wall`. Columns, `positionTicks`
// and the reasons for deoptimization are ignored.

#include "import/Readers.h"
#include "import/V8Samples.h"
#include "model/Descriptions.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace bough {
namespace {

class CpuProfileReader {
public:
  Profile read(Source &source) && {
    JsonReader json;
    // The protocol's reply has the profile one level down.
    for (std::string top : {"", "profile/"}) {
      json.each(top + "nodes/*", [&](Json node) {
        addHits(addV8Node(Output, Nodes, node), node);
      });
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
      for (auto [id, hits] : Hits)
        Output.add(contextOf(id), Count, hits);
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
  static Value nanos(Json micros) { return toValue(micros.number() * 1000); }

  TimedSample &sampleAt(std::size_t index) {
    return index < Samples.size() ? Samples[index] : Samples.emplace_back();
  }

  void addHits(Value id, Json node) {
    if (Value hits = node["hitCount"].integerOrZero())
      Hits.emplace_back(id, hits);
  }

  void addTree(Json head) {
    if (head["selfSize"])
      throw Error("this is a profile of V8's heap; open it in Chrome's "
                  "DevTools, or record time with `node --cpu-prof`");
    IsOld = true;
    for (std::vector pending{head}; !pending.empty();) {
      Json node = pending.back();
      pending.pop_back();
      Value id = node.required("id").integer();
      Nodes.define(id, node["callFrame"] ? v8Frame(Output, node["callFrame"])
                                         : v8Frame(Output, node, 1));
      addHits(id, node);
      for (Json child : node["children"]) {
        Nodes.setParent(child.required("id").integer(), id);
        pending.push_back(child);
      }
    }
  }

  ContextId contextOf(Value id) {
    ContextId context = Nodes.contextOf(Output, id);
    if (!Nodes.undefined().empty())
      throw Error(fmt::format("node {} is used but not defined",
                              *Nodes.undefined().begin()));
    return context;
  }

  void addTimes() {
    MetricId wall = Output.metric(metrics::Wall);
    Output.describe(wall, sampledBy(metrics::Samples));
    // The old layout gives its end in seconds, or as one more timestamp.
    Real end = IsOld ? Samples.back().nanos : (End - Start) * 1000;
    Samples.resize(Ids);
    chargeIntervals(Output, wall, std::move(Samples), end,
                    [&](Value id) { return contextOf(id); });
  }

  Builder Output;
  MetricId Count = Output.metric(metrics::Samples);
  NodeTree Nodes;
  std::vector<std::pair<Value, Value>> Hits; ///< By node.
  /// Ids and times come in separate arrays, so one must wait for the other.
  std::deque<TimedSample> Samples;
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
