#include "View.h"
#include "support/Text.h"
#include "transform/Spread.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace bough::cli {
namespace {

std::string formatMean(const View &view, const Spread &spread) {
  constexpr double fewDigits = 100;
  if (view.description().unit == "count" &&
      std::abs(spread.mean()) < fewDigits && spread.total % spread.ranks != 0)
    return fmt::format("{:.3g}", spread.mean());
  return view.format(std::llround(spread.mean()));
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

class RanksCommand : public ViewCommand {
  /// Collapsing would sum contexts, whose extremes cannot be summed.
  SystemFrames systemFrames() const override { return SystemFrames::Show; }

  void declareOwn(Options &options) override {
    options.flag("--inclusive", Inclusive,
                 "Show inclusive values, and not self values");
    Limit.declare(options);
  }

  Profile read(const Inputs &inputs) override { return inputs.readAsRanks(); }

  void prepare(const View &view) override {
    if (countRanks(view.profile) == 0)
      throw Error("there is only one rank to show; name those of all ranks, "
                  "or their sum by bough-merge-mpi or `bough merge --ranks`");
    Spreads = spreadsOf(view.profile, view.metric);
    std::size_t unknown =
        std::ranges::count_if(view.profile.contexts(), [&](ContextId context) {
          return shown(context).ranks == 0;
        });
    if (unknown > 0)
      printWarning(fmt::format(
          "the spread of {} is not known, as pruning or a filter has changed "
          "their sum; apply it to the ranks' own profiles",
          counted(unknown, "context")));
  }

  const Spread &shown(ContextId context) const {
    return Inclusive ? Spreads[context].inclusive : Spreads[context].self;
  }

  void print(const View &view, std::ostream &out) override {
    out << styled(printable(view.description().name) + ": " +
                      view.format(view.total),
                  Style::Bold, out)
        << " over " << counted(countRanks(view.profile), "rank");
    if (const Spread &whole = Spreads[Root].inclusive; whole.ranks > 0)
      out << fmt::format(" (min {}, mean {}, max {})", view.format(whole.min),
                         formatMean(view, whole), view.format(whole.max));
    out << "\n\n";

    std::vector<ContextId> rows;
    for (ContextId context : view.profile.contexts())
      if (shown(context).min != 0 || shown(context).max != 0)
        rows.push_back(context);
    std::ranges::stable_sort(rows, std::greater(), [&](ContextId context) {
      const Spread &spread = shown(context);
      return std::pair(spread.max - spread.mean(), spread.max);
    });

    Table table({"min", "mean", "max", "max/mean", "max at", "context"},
                Overflow::Wrap);
    for (ContextId context : std::span(rows).first(Limit.of(rows.size()))) {
      const Spread &spread = shown(context);
      bool isEven = spread.min == spread.max;
      table.add({view.format(spread.min), formatMean(view, spread),
                 view.format(spread.max),
                 spread.total > 0
                     ? fmt::format("{:.2f}", spread.max / spread.mean())
                     : "",
                 isEven || spread.maxRank == Spread::NoRank
                     ? ""
                     : fmt::format("rank {}", spread.maxRank),
                 view.path(context, 70)},
                isEven ? Style::Faint : Style::Plain);
    }
    table.print(out);
    Limit.printRest(out, rows.size(), "context");
  }

  void write(const View &view, JsonWriter &json) override {
    json.field("ranks", countRanks(view.profile));
    writeSpread(json, "whole", Spreads[Root].inclusive);
    json.objects("contexts", view.profile.contexts(), [&](ContextId context) {
      json.field("id", context.index);
      json.field("parent", view.profile.parent(context).index);
      view.writeFrame(json, view.profile.frameId(context));
      writeSpread(json, "self", Spreads[context].self);
      writeSpread(json, "inclusive", Spreads[context].inclusive);
    });
  }

  bool Inclusive = false;
  RowLimit Limit;
  Column<ContextId, ContextSpread> Spreads;
};

const Register<RanksCommand> Entry(
    {Topic::Measuring, "ranks", "Imbalance: each context over the MPI ranks",
     R"(Shows the least, mean and greatest value that a context has on any rank. First
come those whose greatest lies furthest above their mean. A rank that never
reached a context has zero there. A run that has no MPI rank counts as one.

  mpirun -n 4 ./app && bough ranks bough.out
  bough ranks --metric iterations job.bough)"});

} // namespace
} // namespace bough::cli
