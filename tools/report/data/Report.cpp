#include "Report.h"

#include "Comparison.h"
#include "Gate.h"
#include "Listings.h"
#include "Measures.h"
#include "Sharing.h"
#include "Slice.h"
#include "Tags.h"
#include "Threads.h"
#include "bough/Merge.h"
#include "bough/views/Advice.h"
#include "bough/views/Diff.h"
#include "transform/ThreadParts.h"

#include <fmt/format.h>

namespace bough::report {
namespace {

/// The page as a whole is to stay under 10 MB.
constexpr std::size_t MostBytes = 9'000'000;
/// Each thread or tag that the page can switch to costs a slice of its own.
constexpr std::size_t MostThreads = 32, MostTags = 32;

const char *nameOf(SystemFrames system) {
  if (system == SystemFrames::Show)
    return "show";
  return system == SystemFrames::Hide ? "hide" : "collapse";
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
    if (request.tagged) {
      const Profile tagged = taggedWith(System);
      TagCount = tagsOf(tagged).size();
      Tags = heaviestTags(tagged, MostTags);
    }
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
  /// The user's filters. The metric is left to each view.
  views::Selection selectionWith(SystemFrames system) const {
    views::Selection selection = Wanted.selection;
    selection.metric.clear();
    selection.system = system;
    return selection;
  }

  Profile selectedWith(SystemFrames system) const {
    return joinThreadParts(
        selectionWith(system).apply(Wanted.subject.profile, system));
  }

  Profile taggedWith(SystemFrames system) const {
    return sumThreads(selectionWith(system).apply(*Wanted.tagged, system));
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
    Mentions mentions;
    addAdvice(Fixed, Wanted.subject.profile,
              selectionWith(views::Advice::UsualSystem), mentions);
    if (!Wanted.subject.profile.threads().empty())
      addThreads(Fixed, Wanted.subject.profile, selectionWith(System), Threads);
    addSharing(Fixed, summed, mentions);
    if (Wanted.source)
      addListings(Fixed, summed, mentions);
    if (Wanted.base)
      addGate(Fixed, Wanted.base->profile, Wanted.subject.profile,
              selectionWith(SystemFrames::Collapse));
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
    json.field("filters", Wanted.filters);
    json.field("metric", Wanted.metric);
    json.field("system", nameOf(System));
    writeColumn(json, "systems", Systems, nameOf);
    json.field("threadCount", Shown.threads().size());
    writeColumn(json, "threads", Threads, &ThreadId::index);
    json.field("tagCount", TagCount);
    json.list("tags", Tags);
  }

  /// Adds the parts of all the work, of each thread's and of each tag's.
  void addSlices(Parts &parts, SystemFrames system, const Room &room) const {
    const Profile profile = system == System ? Shown : selectedWith(system);
    const Profile all = sumThreads(profile);
    const Nomenclature names(all);
    auto add = [&](const std::string &whose, const Profile &summed,
                   std::size_t sharers) {
      const std::string name = fmt::format("{}/{}", nameOf(system), whose);
      addSlice(parts, name, summed, names, room.scaled(1.0 / sharers));
      addMemory(parts, name, summed, names);
    };
    add("all", all, 1);
    addWaits(parts, nameOf(system), profile);
    for (ThreadId thread : Threads)
      add(std::to_string(thread.index), onlyThread(profile, thread),
          Threads.size());
    if (Tags.empty())
      return;
    const std::vector<Profile> work = workUnder(taggedWith(system), Tags);
    addTagTotals(parts, nameOf(system), work);
    for (std::size_t tag = 0; tag < work.size(); ++tag)
      add(fmt::format("tag{}", tag), work[tag], work.size());
  }

  void addDiff(Parts &parts, SystemFrames system, const Room &room) const {
    const views::Difference found =
        views::diff(Wanted.base->profile, Wanted.subject.profile,
                    selectionWith(system), {.causes = 1});
    parts.add(fmt::format("diff/{}", nameOf(system)), [&](JsonWriter &json) {
      json.list("remarks", found.remarks);
      writeDiff(json, found.diff, room);
    });
  }

  const Request &Wanted;
  SystemFrames System;
  Profile Shown;
  std::vector<SystemFrames> Systems;
  /// The threads and tags that have slices.
  std::vector<ThreadId> Threads;
  std::vector<std::string> Tags;
  std::size_t TagCount = 0;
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
