// Writes traced calls in Chrome's Trace Event Format, which Perfetto opens.

#include "bough/Names.h"
#include "export/Writers.h"
#include "sidedata/Timing.h"
#include "support/JsonWriter.h"

#include <algorithm>

namespace bough {

void writeChrome(const Profile &profile, const WriteOptions &,
                 std::ostream &out) {
  struct Call {
    ThreadId thread;
    Value start, nanos;
    ContextId context;
  };
  std::vector<Call> calls;
  Value origin = INT64_MAX;
  for (const auto &row : side::read<side::Trace>(profile.attachments()))
    for (const side::Trace::Call &call : row.data.calls)
      if (row.context != Root) {
        calls.push_back({profile.thread(row.context),
                         std::max<Value>(call.start, 0), call.nanos,
                         row.context});
        origin = std::min(origin, calls.back().start);
      }
  if (calls.empty())
    throw Error("the profile holds no trace; build with --bough-mode=timed, "
                "and run with "
                "`bough record --with trace`");
  std::ranges::sort(calls, [](const Call &a, const Call &b) {
    return std::tie(a.thread, a.start, b.nanos, a.context) <
           std::tie(b.thread, b.start, a.nanos, b.context);
  });

  const Column<FrameId, std::string> names = exportedNames(profile);
  JsonWriter json(out);
  const auto event = [&](std::string_view phase, std::string_view name,
                         ThreadId id, auto rest) {
    json.object([&] {
      json.field("ph", phase);
      json.field("name", name);
      json.field("pid", id ? profile.threads()[id].pid : 0);
      json.field("tid", id ? profile.threads()[id].tid : 0);
      rest();
    });
  };
  json.object([&] {
    json.key("traceEvents").array([&] {
      for (ThreadId id : profile.threads().ids())
        event("M", "thread_name", id, [&] {
          json.key("args").object(
              [&] { json.field("name", profile.threads()[id].name); });
        });
      for (const Call &call : calls)
        event("X", names[profile.frameId(call.context)], call.thread, [&] {
          json.field("ts", (call.start - origin) / 1e3);
          json.field("dur", call.nanos / 1e3);
        });
    });
    json.field("displayTimeUnit", "ns");
    json.key("otherData").object([&] {
      json.list("warnings", profile.metadata().warnings);
    });
  });
}

} // namespace bough
