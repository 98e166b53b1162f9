#include "Report.h"

#include "Comparison.h"
#include "Gate.h"
#include "Listings.h"
#include "Measures.h"
#include "Sharing.h"
#include "Slice.h"
#include "Threads.h"
#include "bough/Merge.h"
#include "bough/Traversal.h"
#include "bough/views/Advice.h"
#include "bough/views/Diff.h"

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

/// The heaviest of `tags`, in their order.
std::vector<std::string> heaviestTags(const Profile &tagged,
                                      const std::vector<std::string> &tags) {
  const Column<ContextId, Value> cost =
      tagged.inclusive(tagged.defaultMetric());
  std::map<std::string, Value> sums;
  for (ContextId root : Children(tagged, Root))
    sums[tagged.frame(root).name] += cost[root];

  using TagId = Id<struct TagTag>;
  Ranking<TagId> ranking(tags.size());
  for (std::size_t tag = 0; tag < tags.size(); ++tag)
    ranking.claim(TagId(tag),
                  shareOf(sums["[tag " + tags[tag] + ']'], cost[Root]));
  std::vector<std::string> heaviest;
  for (TagId tag : ranking.heaviest(MostTags))
    heaviest.push_back(tags[tag.index]);
  return heaviest;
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
      const std::vector<std::string> tags = tagsOf(*request.tagged);
      TagCount = tags.size();
      Tags = heaviestTags(*request.tagged, tags);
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
    if (!Shown.threads().empty())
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
    auto add = [&](const std::string &whose, const Profile &summed,
                   std::size_t sharers) {
      const std::string name = fmt::format("{}/{}", nameOf(system), whose);
      addSlice(parts, name, summed, room.scaled(1.0 / sharers));
      addMemory(parts, name, summed);
    };
    const Profile profile = system == System ? Shown : selectedWith(system);
    add("all", sumThreads(profile), 1);
    addWaits(parts, nameOf(system), profile);
    for (ThreadId thread : Threads)
      add(std::to_string(thread.index), onlyThread(profile, thread),
          Threads.size());
    if (!Wanted.tagged)
      return;

    std::vector<std::vector<Value>> totals;
    views::Selection selection = selectionWith(system);
    for (const std::string &tag : Tags) {
      selection.tag = tag;
      const Profile part = sumThreads(selection.apply(*Wanted.tagged, system));
      add(fmt::format("tag{}", totals.size()), part, Tags.size());
      totals.emplace_back();
      for (MetricId metric : part.metrics().ids())
        totals.back().push_back(part.total(metric));
    }
    parts.add(fmt::format("tags/{}", nameOf(system)), [&](JsonWriter &json) {
      json.objects("tags", totals,
                   [&](const auto &row) { json.list("totals", row); });
    });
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
