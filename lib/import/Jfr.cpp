// Java Flight Recorder's events, as `jfr print --json` writes them:
// https://docs.oracle.com/en/java/javase/21/docs/specs/man/jfr.html
//
// Each kind of event in the table below is a metric of its own. Other events
// that have a stack are counted in a warning. Those without one, which describe
// the JVM, are ignored, as are class loaders and how a frame was compiled.

#include "import/Converter.h"
#include "import/Json.h"
#include "import/Readers.h"
#include "model/Descriptions.h"
#include "support/Quantities.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {
namespace {

struct EventKind {
  std::string_view type;
  const char *metric, *unit;
  std::string_view weight; ///< The field that holds it. Without one it is 1.
};

constexpr EventKind Kinds[] = {
    {"jdk.ExecutionSample", "samples", "count"},
    {"jdk.NativeMethodSample", "native_samples", "count"},
    {"jdk.CPUTimeSample", "cpu", "nanoseconds", "samplingPeriod"},
    {"profiler.WallClockSample", "wall_samples", "count", "samples"},
    {"jdk.ObjectAllocationSample", "allocated", "bytes", "weight"},
    {"jdk.ObjectAllocationInNewTLAB", "new_tlab", "bytes", "tlabSize"},
    {"jdk.ObjectAllocationOutsideTLAB", "outside_tlab", "bytes",
     "allocationSize"},
    {"jdk.JavaMonitorEnter", "blocked", "nanoseconds", "duration"},
    {"jdk.JavaMonitorWait", "waited", "nanoseconds", "duration"},
    {"jdk.ThreadPark", "parked", "nanoseconds", "duration"},
    {"jdk.ThreadSleep", "slept", "nanoseconds", "duration"},
    {"jdk.FileRead", "file_io", "nanoseconds", "duration"},
    {"jdk.FileWrite", "file_io", "nanoseconds", "duration"},
    {"jdk.FileForce", "file_io", "nanoseconds", "duration"},
    {"jdk.SocketRead", "socket_io", "nanoseconds", "duration"},
    {"jdk.SocketWrite", "socket_io", "nanoseconds", "duration"},
    {"profiler.Malloc", "malloc", "bytes", "size"},
};

constexpr std::string_view DataLoss = "jdk.DataLoss",
                           SamplesLost = "jdk.CPUTimeSamplesLost";

/// The nanoseconds in a java.time.Duration such as `PT1M2.5S`.
Value parseDuration(std::string_view text) {
  Real seconds = 0;
  const char *next = text.data() + 2, *last = text.data() + text.size();
  while (next != last) {
    Real number = 0;
    auto [unit, error] = std::from_chars(next, last, number);
    if (error != std::errc() || unit == last ||
        (*unit != 'H' && *unit != 'M' && *unit != 'S'))
      throw Error("expected a duration, found " + excerpt(text));
    seconds += number * (*unit == 'H' ? 3600 : *unit == 'M' ? 60 : 1);
    next = unit + 1;
  }
  return toValue(seconds * 1e9L);
}

Value weightOf(Json field) {
  return field.text().starts_with("PT") ? parseDuration(field.text())
                                        : field.integer();
}

class JfrReader {
public:
  Profile read(Source &source, bool mayBeCut) && {
    JsonReader json;
    json.each("recording/events/*", [&](Json event) { add(event); });
    json.read(source);
    if (Events == 0)
      throw Error("the recording has no samples, allocations or waits; record "
                  "with -XX:StartFlightRecording=settings=profile");
    if (!Ignored.empty()) {
      std::vector<std::string> kinds;
      for (const auto &[type, count] : Ignored)
        kinds.push_back(grouped(count) + ' ' + printable(type));
      warn(Output, source,
           "left out the events that have no metric: " + join(kinds, ", "));
    }
    if (LostBytes > 0)
      warn(Output, source,
           fmt::format("the recorder lost {} of events; raise "
                       "-XX:FlightRecorderOptions:memorysize",
                       formatBytes(toValue(LostBytes))));
    if (LostSamples > 0)
      warn(Output, source,
           fmt::format("the recorder lost {} of CPU time",
                       counted(toValue(LostSamples), "sample")));
    if (Truncated > 0)
      warn(Output, source,
           fmt::format("{} lost their outer frames and are under [truncated]; "
                       "raise -XX:FlightRecorderOptions:stackdepth",
                       counted(Truncated, "stack")));
    constexpr std::size_t defaultPrintedDepth = 5;
    if (mayBeCut && Deepest == defaultPrintedDepth)
      warn(Output, source,
           "no stack has more than 5 frames, which is where `jfr print` cuts "
           "them; give it --stack-depth 2048, or read the .jfr file itself");
    return std::move(Output).finish();
  }

private:
  void add(Json event) {
    const auto *kind = std::ranges::find(
        Kinds, std::string_view(event["type"].text()), &EventKind::type);
    if (kind == std::end(Kinds))
      return addOther(event["type"].text(), event["values"]);
    Json values = event.required("values");
    Json sampled = values["sampledThread"];
    ThreadId thread = threadOf(sampled ? sampled : values["eventThread"]);
    Metric metric{kind->metric, kind->unit};
    MetricId id = Output.metric(metric);
    ContextId context = contextOf(values["stackTrace"], thread);
    // Every count is one of samples, and the other events have a size each.
    if (metric == metrics::Cpu) {
      Metric count{"cpu_samples", "count"};
      Output.describe(id, sampledBy(count));
      Output.describe(Output.metric(count), sampledBy(count));
      Output.add(context, Output.metric(count), 1);
    } else {
      Output.describe(id, metric.unit == "count" ? sampledBy(metric)
                                                 : MetricDescription());
    }
    Output.add(context, id,
               kind->weight.empty() ? 1
                                    : weightOf(values.required(kind->weight)));
    ++Events;
  }

  void addOther(const std::string &type, Json values) {
    if (type == DataLoss)
      LostBytes += values["amount"].integerOrZero();
    else if (type == SamplesLost)
      LostSamples += values["lostSamples"].integerOrZero();
    else if (values["stackTrace"])
      ++Ignored[type];
  }

  ThreadId threadOf(Json thread) {
    if (!thread)
      return {};
    Json name = thread["javaName"] ? thread["javaName"] : thread["osName"];
    return Output.thread(
        {.tid = thread["osThreadId"].integerOrZero(), .name = name.text()});
  }

  ContextId contextOf(Json trace, ThreadId thread) {
    Stack.clear();
    for (Json frame : trace["frames"])
      Stack.push_back(frameOf(frame["method"]));
    Deepest = std::max(Deepest, Stack.size());
    if (trace["truncated"].isTrue()) {
      Stack.push_back(Output.placeholder("[truncated]"));
      ++Truncated;
    }
    std::ranges::reverse(Stack);
    return Stack.empty() ? unattributed(Output, thread)
                         : Output.stack(Stack, thread);
  }

  FrameId frameOf(Json method) {
    if (!method)
      return Output.placeholder("[unknown]");
    const std::string &type = method["type"]["name"].text();
    return Output.frame(
        {.name = type + (type.empty() ? "" : ".") + method["name"].text(),
         .module = method["type"]["package"]["module"]["name"].text(),
         .nest = method["descriptor"].text()});
  }

  Builder Output;
  std::vector<FrameId> Stack;
  std::map<std::string, std::size_t> Ignored; ///< By type.
  Real LostBytes = 0, LostSamples = 0;
  std::size_t Events = 0, Truncated = 0, Deepest = 0;
};

/// Returns the types of event that can have a stack, given what `jfr metadata`
/// prints. That declares each type much as Java would:
///
///   @Name("jdk.ThreadStart")
///   class ThreadStart extends jdk.jfr.Event {
///     StackTrace stackTrace;
///   }
std::set<std::string> typesWithStacks(Source &metadata) {
  std::set<std::string> types;
  std::string type;
  for (std::string_view line; metadata.readLine(line);) {
    if (line.starts_with("@Name(\"")) {
      takeUntil(line, '"');
      type = takeUntil(line, '"');
    } else if (line.starts_with("class ") && type.empty()) {
      // A type outside any package has no @Name.
      takeWord(line);
      type = takeWord(line);
    } else if (trim(line) == "StackTrace stackTrace;") {
      types.insert(type);
    } else if (line == "}") {
      type.clear();
    }
  }
  return types;
}

} // namespace

bool isJfrJson(std::string_view head) {
  return JsonReader::has(head, {"recording/events"});
}

Profile readJfrJson(Source &source) {
  return JfrReader().read(source, /*mayBeCut=*/true);
}

bool isJfr(std::string_view head) { return head.starts_with({"FLR\0", 4}); }

Profile readJfr(Source &source) {
  SeekableFile file;
  Converter jfr{.command = {"jfr", "metadata"},
                .package = "default-jdk-headless",
                .path = file.pathFor(source, ".jfr")};
  // Ask only for the events that are read or counted. To print those that
  // describe the JVM would take `jfr` as long again.
  std::set<std::string> types;
  convert(source, jfr, [&](Source &text) { types = typesWithStacks(text); });
  types.emplace(DataLoss);
  types.emplace(SamplesLost);
  for (const EventKind &kind : Kinds)
    types.emplace(kind.type);

  const std::vector<std::string> list(types.begin(), types.end());
  jfr.command = {"jfr",  "print",    "--json",       "--stack-depth",
                 "2048", "--events", join(list, ",")};
  return readConverted(source, jfr, [](Source &text) {
    return JfrReader().read(text, /*mayBeCut=*/false);
  });
}

} // namespace bough
