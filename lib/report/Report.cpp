#include "report/Report.h"

#include "bough/Merge.h"
#include "report/Comparison.h"
#include "report/Listings.h"
#include "report/Measures.h"
#include "report/Sharing.h"
#include "report/Slice.h"
#include "transform/Copier.h"

#include <fmt/core.h>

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

Profile onlyThread(const Profile &profile, const Thread &thread) {
  Builder builder;
  Copier copier(profile, builder, /*keepThreads=*/false);
  ThreadId id(std::ranges::find(profile.threads(), thread) -
              profile.threads().begin());
  for (ContextId context : profile.contexts())
    if (profile.thread(context) == id)
      copier.keep(context);
  copier.copyValues({.locations = false, .attachments = false});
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
        Shown(request.select(request.subject.profile, request.system)) {
    auto hasSystemFrames = [](const Subject &subject) {
      return subject.profile.hasContexts() &&
             std::ranges::any_of(subject.profile.frames(), &Frame::system);
    };
    if (hasSystemFrames(request.subject) ||
        (request.base && hasSystemFrames(*request.base)))
      Systems = {SystemFrames::Collapse, SystemFrames::Show,
                 SystemFrames::Hide};
    else
      Systems = {request.system};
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
    addThreads(Fixed, Shown, summed);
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
    json.field("system", nameOf(Wanted.system));
    writeColumn(json, "systems", Systems, nameOf);
    json.field("threadCount", Shown.threads().size());
    json.objects("threads", Threads, [&](ThreadId thread) {
      json.field("id", thread.index);
      json.field("label", labelOf(Shown.threads()[thread]));
    });
  }

  void addSlices(Parts &parts, SystemFrames system, const Room &room) const {
    Profile profile = system == Wanted.system
                          ? Shown
                          : Wanted.select(Wanted.subject.profile, system);
    addSlice(parts, fmt::format("{}/all", nameOf(system)), sumThreads(profile),
             room);
    for (ThreadId thread : Threads)
      addSlice(parts, fmt::format("{}/{}", nameOf(system), thread.index),
               onlyThread(profile, Shown.threads()[thread]),
               room.scaled(1.0 / Threads.size()));
  }

  void addDiff(Parts &parts, SystemFrames system, const Room &room) const {
    // As in `bough diff`, a change inside collapsed frames is not to be lost.
    SystemFrames kept = system == SystemFrames::Collapse
                            ? SystemFrames::CollapseKeepingCounts
                            : system;
    Diff diff(Wanted.select(Wanted.base->profile, kept),
              Wanted.select(Wanted.subject.profile, kept));
    parts.add(fmt::format("diff/{}", nameOf(system)),
              [&](JsonWriter &json) { writeDiff(json, diff, room); });
  }

  const Request &Wanted;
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
