// Perun's JSON profiles, plain or as objects of its store:
// https://perfexionists.github.io/perun/profile.html
//
// Resources with traces make a tree, and those without a list of functions,
// except that newer versions of kperf put a whole folded stack into the uid.
// Models, snapshots' times and the order of calls are ignored.

#include "formats/Decode.h"
#include "import/Json.h"
#include "import/Readers.h"
#include "support/Text.h"

#include <algorithm>
#include <cmath>

namespace bough {
namespace {

/// What was measured, summed over all its measurements.
struct Resource {
  std::vector<FrameId> stack;
  ThreadId thread;
  bool described = false, ignored = false;
  Real amount = 0, exclusive = 0;
  Value count = 0;
};

class PerunReader {
public:
  explicit PerunReader(Source &source) : Input(source) {}

  Profile read() && {
    JsonReader json;
    json.each("header", [&](Json header) { readHeader(header); });
    json.each("collector_info", [&](Json info) { readCollector(info); });
    json.each("origin", [&](Json v) { onlyRun(Output).commit = v.text(); });
    json.each("machine/host", [&](Json v) { onlyRun(Output).host = v.text(); });
    json.each("resource_type_map/*", [&](Json type) {
      Resource &resource = Keyed[type.key()];
      describe(resource, type);
      measure(resource, type);
    });
    json.each("resources/*/amount/*",
              [&](Json amount) { addAmount(Keyed[json.key(1)], amount); });
    json.each("resources/*/exclusive/*",
              [&](Json amount) { addExclusive(Keyed[json.key(1)], amount); });
    for (const char *path : {"global/resources/*", "snapshots/*/resources/*"})
      json.each(path, [&](Json resource) { addListed(resource); });
    json.read(Input);

    if (Keyed.empty() && Listed.empty() && Collector.empty())
      throw Error("the profile has no resources");
    if (!HasTraces && !hasFoldedStacks())
      Output.setGraphOnly();
    Metric metric = chooseMetric();
    Output.metadata().preferredMetric = metric.name;
    if (Collector != "time")
      Output.metric(metric);
    for (const auto &[key, resource] : Keyed) {
      if (!resource.described)
        throw Error("\"resource_type_map\" lacks the resource " + excerpt(key));
      add(resource, metric);
    }
    for (const auto &[key, resource] : Listed)
      add(resource, metric);
    return std::move(Output).finish();
  }

private:
  void readHeader(Json header) {
    onlyRun(Output).command =
        splitWords(header["cmd"].text() + ' ' + header["args"].text() + ' ' +
                   header["workload"].text());
    Type = header["type"].text();
    for (Json unit : header["units"])
      if (Unit.empty() || unit.key() == Type)
        Unit = unit.text();
  }

  void readCollector(Json info) {
    Collector = info["name"].text();
    OwnMetric = info["params"]["bough_metric"].text();
  }

  FrameId frameOf(Json frame) {
    if (frame.kind() == Json::Kind::String)
      return Output.function(frame.text());
    Json name = frame["func"] ? frame["func"] : frame.required("function");
    const std::string &file = frame["source"].text();
    return Output.frame(
        {.name = name.text(), .file = file == "unreachable" ? "" : file});
  }

  void describe(Resource &resource, Json json) {
    Json uid = json.required("uid"), trace = json["trace"];
    resource.described = true;
    resource.ignored = json["subtype"].text() == "free" ||
                       uid.text() == "!ProcessResource!" ||
                       uid.text() == "!ThreadResource!";
    if (resource.ignored)
      return;
    if (json["tid"])
      resource.thread = Output.thread({.tid = json["tid"].integer()});
    else if (json["command"])
      resource.thread = Output.thread({.name = json["command"].text()});

    FrameId leaf = frameOf(uid);
    std::vector<FrameId> &stack = resource.stack;
    bool leafFirst = false;
    for (Json frame : trace) {
      stack.push_back(frameOf(frame));
      leafFirst = bool(frame["function"]);
    }
    // The memory collector's traces go on through the uid to the allocator.
    if (leafFirst) {
      if (auto own = std::ranges::find(stack, leaf); own != stack.end())
        stack.erase(stack.begin(), own + 1);
      std::ranges::reverse(stack);
    }
    stack.push_back(leaf);
    HasTraces |= trace.kind() == Json::Kind::Array;
  }

  static void addAmount(Resource &resource, Json amount) {
    resource.amount += amount.number();
    ++resource.count;
  }

  void addExclusive(Resource &resource, Json amount) {
    resource.exclusive += amount.number();
    HasExclusive = true;
  }

  void measure(Resource &resource, Json json) {
    if (Json amount = json["amount"])
      addAmount(resource, amount);
    if (Json amount = json["exclusive"])
      addExclusive(resource, amount);
  }

  /// The older layouts repeat the description with each measurement.
  void addListed(Json json) {
    Resource one;
    describe(one, json);
    measure(Listed.try_emplace({one.stack, one.thread}, one).first->second,
            json);
  }

  Metric chooseMetric() {
    if (!OwnMetric.empty())
      return {OwnMetric, Unit};
    // Whatever the header says, the tracer's probes count nanoseconds.
    if (HasExclusive || Collector == "time")
      return metrics::Wall;
    if (Type == "memory" && Unit == "B")
      return {"allocated", "bytes"};
    if (Unit == "sample" || Unit == "samples")
      return metrics::Samples;
    if (!HasTraces && Type == "mixed")
      warn(Output, Input,
           "each function's amount includes the functions that it calls");
    return {"amount", Unit.empty() ? "count" : Unit};
  }

  bool hasFoldedStacks() const { return Collector == "kperf" && !HasTraces; }

  std::vector<FrameId> stackOf(const Resource &resource) {
    if (!hasFoldedStacks())
      return resource.stack;
    const std::string uid = Output.frames()[resource.stack.back()].name;
    std::vector<FrameId> stack;
    for (std::string_view rest = uid; stack.empty() || !rest.empty();)
      stack.push_back(Output.function(takeUntil(rest, ';')));
    return stack;
  }

  void add(const Resource &resource, Metric metric) {
    if (resource.ignored)
      return;
    Real amount = HasExclusive ? resource.exclusive : resource.amount;
    // What time(1) reports are three measures of one thing, in seconds.
    if (Collector == "time") {
      std::string name = Output.frames()[resource.stack.back()].name;
      metric.name = name == "real" ? metric.name : name;
      Output.add(Root, Output.metric(metric), toValue(amount * 1e9L));
      return;
    }
    ContextId context = Root;
    for (FrameId frame : stackOf(resource))
      context = restoreChild(Output, context, frame, resource.thread);
    if (amount != std::round(amount))
      warn(Output, Input, "amounts with a fraction were rounded");
    Output.add(context, Output.metric(metric), Round(amount));
    if (HasExclusive)
      Output.add(context, Output.metric(metrics::Calls), resource.count);
  }

  Source &Input;
  Builder Output;
  Rounder Round;
  std::map<std::string, Resource> Keyed;
  std::map<std::pair<std::vector<FrameId>, ThreadId>, Resource> Listed;
  std::string Type, Unit, Collector, OwnMetric;
  bool HasTraces = false, HasExclusive = false;
};

/// An object of the store is `profile TYPE SIZE\0` and the JSON, in zlib.
Source::Pull inflated(std::string_view bytes) {
  return decodeGzip([bytes](char *data, std::size_t size) mutable {
    size = bytes.copy(data, size);
    bytes.remove_prefix(size);
    return size;
  });
}

bool isStoredObject(std::string_view head) {
  constexpr std::string_view magic = "profile ";
  if (!head.starts_with('\x78'))
    return false;
  try {
    std::string start(magic.size(), '\0');
    inflated(head)(start.data(), start.size());
    return start == magic;
  } catch (const Error &) {
    return false;
  }
}

} // namespace

bool isPerun(std::string_view head) {
  return isStoredObject(head) ||
         JsonReader::has(head,
                         {"resource_type_map", "collector_info", "header/units",
                          "postprocessors", "models/*/uid", "global/resources",
                          "global/models", "snapshots/*/resources",
                          "resources/*/amount"});
}

Profile readPerun(Source &source) {
  if (!isStoredObject(source.head()))
    return PerunReader(source).read();
  std::string bytes = source.readAll();
  Source::Pull pull = inflated(bytes);
  for (char c = ' '; c != '\0' && pull(&c, 1) == 1;)
    continue;
  Source json(source.name(), pull);
  return PerunReader(json).read();
}

} // namespace bough
