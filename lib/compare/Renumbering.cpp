// Matches the numbered benchmarks of two profiles; see Benchmarks.h.

#include "bough/Traversal.h"
#include "compare/Benchmarks.h"
#include "compare/Repeats.h"
#include "transform/Copier.h"

#include <cmath>
#include <fmt/format.h>

namespace bough {
namespace {

struct Numbered {
  FrameId frame;
  double cost = 0;
};

/// By their name without the number, and each in the order of the source.
std::map<std::string, std::vector<Numbered>>
findNumbered(const Profile &profile) {
  std::map<std::string, std::map<long, Numbered>> found;
  MetricId metric = profile.findMetric(metrics::Cost.name);
  if (!metric)
    return {};
  const Column<ContextId, Value> costs = profile.inclusive(metric);
  for (ContextId top : Children(profile, Root)) {
    const std::string &name = profile.frame(top).name;
    if (std::size_t at = name.rfind(" #"); at != std::string::npos) {
      Numbered &it =
          found[name.substr(0, at)][std::strtol(&name[at + 2], nullptr, 10)];
      it.frame = profile.frameId(top);
      it.cost += double(costs[top]) / countRepeats(profile.metadata());
    }
  }
  std::map<std::string, std::vector<Numbered>> inOrder;
  for (const auto &[name, byNumber] : found)
    for (const auto &[number, it] : byNumber)
      inOrder[name].push_back(it);
  return inOrder;
}

/// For each of `few`, its counterpart among `many`, such that the order is kept
/// and the costs are as close as they can be.
std::vector<std::size_t> embed(std::span<const Numbered> few,
                               std::span<const Numbered> many) {
  // least[i][j] is the least distance of few[i...] within many[j...].
  std::vector least(few.size() + 1,
                    std::vector<double>(many.size() + 1, HUGE_VAL));
  least.back().assign(many.size() + 1, 0);
  for (std::size_t i = few.size(); i-- > 0;)
    for (std::size_t j = many.size(); j-- > 0;) {
      double distance = std::abs(
          std::log((std::abs(few[i].cost) + 1) / (std::abs(many[j].cost) + 1)));
      least[i][j] = std::min(least[i][j + 1], distance + least[i + 1][j + 1]);
    }
  std::vector<std::size_t> places;
  for (std::size_t j = 0; places.size() < few.size(); ++j)
    if (least[places.size()][j] < least[places.size()][j + 1])
      places.push_back(j);
  return places;
}

} // namespace

Profile renumberBenchmarks(const Profile &before, const Profile &after) {
  Builder builder;
  Copier copier(before, builder);
  auto now = findNumbered(after);
  for (const auto &[name, was] : findNumbered(before)) {
    const std::vector<Numbered> &is = now[name];
    for (const Numbered &it : was) {
      std::string_view own = before.frames()[it.frame].name;
      own.remove_suffix(1);
      copier.mapFrame(it.frame,
                      builder.placeholder(fmt::format("{} of old]", own)));
    }
    const bool hasGrown = was.size() <= is.size();
    const std::vector<std::size_t> places =
        hasGrown ? embed(was, is) : embed(is, was);
    for (std::size_t at = 0; at < places.size(); ++at)
      copier.mapFrame(
          was[hasGrown ? at : places[at]].frame,
          builder.frame(after.frames()[is[hasGrown ? places[at] : at].frame]));
  }
  copier.keepAll();
  copier.copyValues();
  return std::move(builder).finish();
}

} // namespace bough
