#include "Presenter.h"

#include "Reading.h"

#include <algorithm>
#include <fmt/format.h>
#include <ostream>

namespace bough::cli {

void Presentation::declare(Options &options) {
  options.flag("--json", json, "Write JSON, with every row");
  options.flag("--full-names", fullNames, "Do not shorten C++ names");
}

views::Spelling Presentation::spelling() const {
  if (fullNames)
    return views::Spelling::Full;
  return json ? views::Spelling::Exported : views::Spelling::Display;
}

Presenter::Presenter(const views::View &view, const Presentation &presentation)
    : profile(view.profile), metric(view.metric), total(view.total),
      Spelt(profile, presentation.spelling()) {}

Presenter::Presenter(const Profile &profile, std::string_view metric,
                     const Presentation &presentation)
    : Presenter({profile, profile.metric(metric),
                 profile.total(profile.metric(metric))},
                presentation) {}

std::string Presenter::loopName(FrameId loop) const {
  FrameId owner = profile.frames()[loop].owner;
  return name(loop) + (owner ? " in " + name(owner) : "");
}

std::string Presenter::path(ContextId context, std::size_t width,
                            ContextId top) const {
  return joinPath(Spelt.path(context, top), width);
}

std::string Presenter::share(Value value) const {
  return formatShare(value, total);
}

std::string Presenter::remarkOnSystemFrames() const {
  Value inside = 0;
  for (ContextId context : profile.contexts())
    if (const Frame &frame = profile.frame(context);
        frame.system && !frame.isLibraryFunction())
      inside += profile.self(metric)[context];
  if (inside <= 0)
    return "";
  if (profile.description(metric).subject ==
      MetricDescription::Subject::Entries)
    return "Calls among system headers are left out; --system show has them";
  return inside < total / 4
             ? ""
             : share(inside) + " is inside system headers; --system show opens "
                               "their frames";
}

void Presenter::printHeader(std::ostream &out, bool collapsed) const {
  out << styled(printable(metricName()) + ": " + format(total), Style::Bold,
                out)
      << " in " << describeRuns(profile.metadata()) << '\n';
  if (std::string remark = collapsed ? remarkOnSystemFrames() : "";
      !remark.empty())
    out << styled(remark, Style::Faint, out) << '\n';
  out << '\n';
}

std::string joinPath(std::span<const std::string> names, std::size_t width) {
  constexpr std::string_view separator = " > ";
  std::vector<std::string> shown;
  std::size_t used = 0, omitted = 0;
  for (std::size_t step = names.size(); step-- > 0;) {
    used += names[step].size() + separator.size();
    // A caller is always named, as it is what makes a context.
    if (step > 0 && shown.size() >= 3 && used > width) {
      ++omitted;
      continue;
    }
    if (omitted > 0)
      shown.push_back(fmt::format("({} more)", omitted));
    shown.push_back(names[step]);
  }
  std::ranges::reverse(shown);
  return join(shown, separator);
}

std::string describeThreads(std::span<const unsigned> threads) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < threads.size();
       first = ++last) {
    while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1)
      ++last;
    ranges.push_back(first == last
                         ? std::to_string(threads[first])
                         : fmt::format("{}-{}", threads[first], threads[last]));
  }
  return join(ranges, ", ");
}

} // namespace bough::cli
