#include "VerdictText.h"

#include <cmath>
#include <fmt/format.h>
#include <iostream>

namespace bough::cli {

void VerdictText::heading(const std::string &text,
                          const std::string &rest) const {
  if (Markdown)
    std::cout << "**" << escapeMarkdown(printable(text)) << "**"
              << escapeMarkdown(printable(rest)) << '\n';
  else
    std::cout << styled(printable(text), Style::Bold, std::cout)
              << printable(rest) << '\n';
}

void VerdictText::table(const Table &rows) const {
  if (rows.empty())
    return;
  std::cout << '\n';
  if (Markdown)
    rows.printMarkdown(std::cout);
  else
    rows.print(std::cout);
}

std::string VerdictText::describe(const Place &place) const {
  std::string note;
  if (place.presence != Presence::Both)
    note = place.presence == Presence::New ? "new" : "removed";
  else if (place.reason == Place::Reason::Iterations)
    note = "iterations " + formatCounts(place.count);
  else if (place.reason == Place::Reason::Calls &&
           place.callee == Shown.profile.frameId(place.context))
    note = "calls " + formatCounts(place.count);
  else if (place.reason == Place::Reason::Calls)
    note = fmt::format("calls of {} {}", Shown.name(place.callee),
                       formatCounts(place.count));
  else if (place.reason == Place::Reason::Inside)
    note = "inside " + Shown.name(place.callee);
  return Shown.path(place.context, 60) +
         (note.empty() ? "" : "  (" + note + ')');
}

void VerdictText::list(std::span<const Place> places, const char *title,
                       const Delta &whole) const {
  Table rows({"change", "of total", "of change", "at", title}, Overflow::Wrap);
  for (const Place &place : Limit.first(places)) {
    // What goes against the whole has no share in its change.
    double share =
        whole.change() == 0 ? 0 : double(place.change) / whole.change();
    rows.add(
        {(place.change > 0 ? "+" : "") + Shown.format(place.change),
         formatFinely({whole.before, whole.before + place.change}),
         share > 0 && share < 10 ? fmt::format("{:.0f}%", 100 * share) : "",
         describePlace(Shown.profile.frame(place.context)), describe(place)},
        place.change > 0 ? Style::Red : Style::Green);
  }
  table(rows);
  if (Markdown && Limit.of(places.size()) < places.size())
    std::cout << '\n';
  Limit.printRest(std::cout, places.size(), "place");
}

void VerdictText::places(const Explanation &explanation,
                         const Delta &whole) const {
  list(explanation.dearer, "dearer", whole);
  list(explanation.cheaper, "cheaper", whole);
}

void VerdictText::remarks(std::span<const std::string> sentences) const {
  for (const std::string &sentence : sentences) {
    if (Markdown)
      std::cout << "\n> " << escapeMarkdown(printable(sentence)) << '\n';
    else
      std::cout << (&sentence == sentences.data() ? "\n" : "")
                << "note: " << printable(sentence) << '\n';
  }
}

std::string formatFinely(const Delta &cost) {
  double percent = 100 * cost.relativeChange();
  if (percent == 0 || std::abs(percent) >= 99.95)
    return formatRelativeChange(cost);
  if (std::abs(percent) < 0.005)
    return "0.00%";
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 9.995 ? 2 : 1);
}

std::string formatTransition(const Delta &cost) {
  return fmt::format("{} -> {} ({})", grouped(cost.before), grouped(cost.after),
                     formatFinely(cost));
}

} // namespace bough::cli
