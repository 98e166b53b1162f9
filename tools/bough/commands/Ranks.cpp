#include "bough/views/Ranks.h"
#include "ViewCommand.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace bough::cli {
namespace {

std::string formatMean(const Presenter &show, const Spread &spread) {
  constexpr double fewDigits = 100;
  if (show.profile.description(show.metric).notation ==
          MetricDescription::Notation::Count &&
      std::abs(spread.mean()) < fewDigits && spread.total % spread.ranks != 0)
    return fmt::format("{:.3g}", spread.mean());
  return show.format(std::llround(spread.mean()));
}

class RanksCommand : public ViewCommand<views::Ranks> {
  void declareOwn(Options &options) override {
    options.flag("--inclusive", Inclusive,
                 "Show inclusive values, and not self values");
    Limit.declare(options);
  }

  views::Ranks read(const Inputs &inputs) override {
    return views::ranks(inputs.pathsOfRanks(), inputs.selection());
  }

  void print(const views::Ranks &ranks, const Presenter &show,
             std::ostream &out) override {
    auto shown = [&](ContextId context) -> const Spread & {
      const ContextSpread &both = ranks.spreads[context];
      return Inclusive ? both.inclusive : both.self;
    };
    out << styled(printable(show.metricName()) + ": " + show.format(show.total),
                  Style::Bold, out)
        << " over " << counted(ranks.ranks, "rank");
    if (const Spread &whole = ranks.spreads[Root].inclusive; whole.ranks > 0)
      out << fmt::format(" (min {}, mean {}, max {})", show.format(whole.min),
                         formatMean(show, whole), show.format(whole.max));
    out << "\n\n";

    std::vector<ContextId> rows;
    for (ContextId context : show.profile.contexts())
      if (shown(context).min != 0 || shown(context).max != 0)
        rows.push_back(context);
    std::ranges::stable_sort(rows, std::greater(), [&](ContextId context) {
      const Spread &spread = shown(context);
      return std::pair(spread.max - spread.mean(), spread.max);
    });

    Table table({"min", "mean", "max", "max/mean", "max at", "context"},
                Overflow::Wrap);
    for (ContextId context : Limit.first(rows)) {
      const Spread &spread = shown(context);
      bool isEven = spread.min == spread.max;
      table.add({show.format(spread.min), formatMean(show, spread),
                 show.format(spread.max),
                 spread.total > 0
                     ? fmt::format("{:.2f}", spread.max / spread.mean())
                     : "",
                 isEven || spread.maxRank == Spread::NoRank
                     ? ""
                     : fmt::format("rank {}", spread.maxRank),
                 show.path(context, 70)},
                isEven ? Style::Faint : Style::Plain);
    }
    table.print(out);
    Limit.printRest(out, rows.size(), "context");
  }

  bool Inclusive = false;
  RowLimit Limit;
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
