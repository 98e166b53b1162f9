#include "Report.h"

#include "Comparison.h"
#include "Listings.h"
#include "Measures.h"
#include "Sharing.h"
#include "Slice.h"
#include "bough/Builder.h"
#include "bough/Merge.h"
#include "bough/views/Diff.h"

#include <fmt/format.h>

namespace bough::report {
namespace {

/// The page as a whole is to stay under 10 MB.
constexpr std::size_t MostBytes = 9'000'000;
/// Each thread that the page can switch to costs a slice of its own.
constexpr std::size_t MostThreads = 32;

const char *nameOf(SystemFrames system) {
  if (system == SystemFrames::Show)
    return "show";
  return system == SystemFrames::Hide ? "hide" : "collapse";
}

std::string labelOf(const Thread &thread) {
  std::string who = thread.summedThreads > 0
                        ? fmt::format("{} ended threads", thread.summedThreads)
                        : std::to_string(thread.tid);
  return thread.name.empty() ? who : fmt::format("{} {}", who, thread.name);
}

/// The contexts of one thread with their values, which is all that a slice
/// shows. The id of a thread does not tell it from those of other runs, so no
/// filter would do.
Profile onlyThread(const Profile &profile, ThreadId thread) {
  Builder builder;
  builder.metadata() = profile.metadata();
  if (!profile.hasContexts())
    builder.setGraphOnly();
  for (MetricId metric : profile.metrics().ids())
    builder.describe(builder.metric(profile.metrics()[metric]),
                     profile.description(metric));
  // Metrics and frames keep their ids, as they are added in order.
  for (const Frame &frame : profile.frames())
    builder.frame(frame);

  Column<ContextId, ContextId> copies(profile.size());
  copies[Root] = Root;
  for (ContextId context : profile.contexts())
    if (profile.thread(context) == thread) {
      copies[context] = builder.child(copies[profile.parent(context)],
                                      profile.frameId(context));
      for (MetricId metric : profile.metrics().ids())
        builder.add(copies[context], metric, profile.self(metric)[context]);
    }
  for (const auto &[caller, callee, metric, value] : profile.crossCalls())
    if (copies[caller] && copies[callee])
      builder.addCrossCall(copies[caller], copies[callee], metric, value);
  return std::move(builder).finish();
}

void writeSubject(JsonWriter &json, const Subject &subject) {
  json.field("title", subject.title);
  json.objects("facts", subject.facts, [&](const auto &fact) {
    json.field("name", fact.first);
    json.field("value", fact.second);
  });
  json.list("warnings", subject.warnings);
}

class Report {
public:
  explicit Report(const Request &request)
      : Wanted(request),
        System(request.selection.system.value_or(SystemFrames::Collapse)),
        Shown(selectedWith(System)) {
    auto hasSystemFrames = [](const Subject &subject) {
      return subject.profile.hasContexts() &&
             std::ranges::any_of(subject.profile.frames(), &Frame::system);
    };
    if (hasSystemFrames(request.subject) ||
        (request.base && hasSystemFrames(*request.base)))
      Systems = {SystemFrames::Collapse, SystemFrames::Show,
                 SystemFrames::Hide};
    else
      Systems = {System};
    chooseThreads();
    addFixedParts();
  }

  std::string pack(const Room &room) const {
    Parts parts = Fixed;
    for (SystemFrames system : Systems) {
      addSlices(parts, system, room);
      if (Wanted.base)
        addDiff(parts, system, room);
    }
    return parts.html();
  }

private:
  views::Selection selectionWith(SystemFrames system) const {
    views::Selection selection = Wanted.selection;
    selection.system = system;
    return selection;
  }

  Profile selectedWith(SystemFrames system) const {
    return joinThreadParts(
        selectionWith(system).apply(Wanted.subject.profile, system));
  }

  void chooseThreads() {
    if (Shown.threads().size() < 2)
      return;
    Column<ContextId, Value> cost = Shown.inclusive(Shown.defaultMetric());
    Column<ThreadId, Value> sums(Shown.threads().size());
    for (ContextId context : Shown.contexts())
      if (Shown.parent(context) == Root && Shown.thread(context))
        sums[Shown.thread(context)] += cost[context];
    Ranking<ThreadId> ranking(sums.size());
    for (ThreadId thread : sums.ids())
      ranking.claim(thread, shareOf(sums[thread], cost[Root]));
    Threads = ranking.heaviest(MostThreads);
  }

  void addFixedParts() {
    Fixed.add("index", [&](JsonWriter &json) { writeIndex(json); });
    Profile summed = sumThreads(Shown);
    addAdvice(Fixed, summed);
    if (!Shown.threads().empty())
      addThreads(Fixed, Wanted.subject.profile, selectionWith(System));
    addMemory(Fixed, summed);
    addSharing(Fixed, summed);
    if (Wanted.source)
      addListings(Fixed, summed);
    if (Wanted.growth)
      Fixed.add("growth", [&](JsonWriter &json) {
        json.field("parameter", Wanted.parameter);
        writeGrowth(json, *Wanted.growth);
      });
  }

  void writeIndex(JsonWriter &json) const {
    json.key("subject").object([&] { writeSubject(json, Wanted.subject); });
    if (Wanted.base)
      json.key("base").object([&] { writeSubject(json, *Wanted.base); });
    json.field("metric", Wanted.metric);
    json.field("system", nameOf(System));
    writeColumn(json, "systems", Systems, nameOf);
    json.field("threadCount", Shown.threads().size());
    json.objects("threads", Threads, [&](ThreadId thread) {
      json.field("id", thread.index);
      json.field("label", labelOf(Shown.threads()[thread]));
    });
  }

  void addSlices(Parts &parts, SystemFrames system, const Room &room) const {
    Profile profile = system == System ? Shown : selectedWith(system);
    addSlice(parts, fmt::format("{}/all", nameOf(system)), sumThreads(profile),
             room);
    for (ThreadId thread : Threads)
      addSlice(parts, fmt::format("{}/{}", nameOf(system), thread.index),
               onlyThread(profile, thread), room.scaled(1.0 / Threads.size()));
  }

  void addDiff(Parts &parts, SystemFrames system, const Room &room) const {
    Diff diff = views::compare(Wanted.base->profile, Wanted.subject.profile,
                               selectionWith(system));
    parts.add(fmt::format("diff/{}", nameOf(system)),
              [&](JsonWriter &json) { writeDiff(json, diff, room); });
  }

  const Request &Wanted;
  SystemFrames System;
  Profile Shown;
  std::vector<SystemFrames> Systems;
  std::vector<ThreadId> Threads;
  /// The parts that do not depend on the switches or on room.
  Parts Fixed;
};

} // namespace

std::string pageData(const Request &request) {
  Report report(request);
  Room room;
  std::string data = report.pack(room);
  // Size is nearly proportional to room, so one more try is the rule.
  for (int tries = 0; data.size() > MostBytes && tries < 4; ++tries) {
    room = room.scaled(0.8 * MostBytes / data.size());
    data = report.pack(room);
  }
  return data;
}

} // namespace bough::report
