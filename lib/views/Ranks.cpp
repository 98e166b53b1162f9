#include "bough/views/Ranks.h"

#include "bough/IO.h"
#include "io/Inputs.h"
#include "support/Text.h"
#include "transform/Summing.h"
#include "views/Asking.h"
#include "views/Json.h"
#include "views/SumRanks.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::views {
namespace {

Profile sumSelected(std::size_t count,
                    const std::function<Profile(std::size_t)> &produce,
                    const Selection &selection) {
  return merge(
      count,
      [&](std::size_t input) {
        return selectPart(produce(input), selection, Ranks::UsualSystem);
      },
      {}, bough::Ranks::Runs);
}

Ranks ranksOf(const Profile &sum, const Selection &selection) {
  const MetricId metric = selection.metricIn(sum);
  Ranks view{{sum, metric, sum.total(metric)},
             countRanks(sum),
             spreadsOf(sum, metric)};
  if (view.ranks == 0)
    throw Error("there is only one rank to show; name those of all ranks, "
                "or their sum by bough-merge-mpi or `bough merge --ranks`");
  if (auto unknown = std::ranges::count_if(sum.contexts(), [&](ContextId it) {
        return view.spreads[it].self.ranks == 0;
      }))
    view.profile.metadata().warnings.insert(fmt::format(
        "the spread of {} is not known, as pruning or a filter has changed "
        "their sum; apply it to the ranks' own profiles",
        counted(unknown, "context")));
  return view;
}

void writeSpread(JsonWriter &json, std::string_view key, const Spread &spread) {
  if (spread.ranks == 0)
    return json.key(key).null();
  json.key(key).object([&] {
    json.field("total", spread.total);
    json.field("min", spread.min);
    json.field("mean", spread.mean());
    json.field("max", spread.max);
    if (spread.maxRank != Spread::NoRank)
      json.field("max_rank", spread.maxRank);
  });
}

} // namespace

Profile sumRanks(std::span<const std::string> paths,
                 const Selection &selection) {
  const std::vector<std::vector<std::string>> inputs = findInputs(paths);
  return sumSelected(
      inputs.size(),
      [&](std::size_t at) {
        return load(inputs[at], {.keepTags = selection.needsTags()});
      },
      selection);
}

Ranks ranks(std::span<const std::string> paths, const Selection &selection) {
  return ranksOf(sumRanks(paths, selection), selection);
}

Ranks ranks(const Profile &profile, const Selection &selection) {
  return ranksOf(sumSelected(
                     1, [&](std::size_t) { return profile; }, selection),
                 selection);
}

void writeJson(std::ostream &out, const Ranks &view, Spelling spelling) {
  Json json(out, view.profile, spelling);
  json.object([&] {
    json.header(view);
    json.field("ranks", view.ranks);
    writeSpread(json, "whole", view.spreads[Root].inclusive);
    json.objects("contexts", view.profile.contexts(), [&](ContextId context) {
      json.place(context);
      json.frame(context);
      writeSpread(json, "self", view.spreads[context].self);
      writeSpread(json, "inclusive", view.spreads[context].inclusive);
    });
  });
}

} // namespace bough::views
