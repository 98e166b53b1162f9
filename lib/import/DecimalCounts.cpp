#include "import/DecimalCounts.h"

#include "model/Checked.h"
#include "model/Decimals.h"

#include <cmath>

namespace bough {

static void addAt(Column<ContextId, Value> &column, ContextId context,
                  Value value) {
  if (context.index >= column.size())
    column.resize(context.index + 1);
  addChecked(column[context], value, metrics::Samples.name);
}

void DecimalCounts::add(ContextId context, Value whole, double fraction) {
  addAt(Wholes, context, whole);
  if (fraction == 0)
    return;
  double billionths = fraction * Billion;
  addAt(Billionths, context, std::llround(billionths));
  // Less than this is no digit, but the error of a writer's floating point.
  constexpr double noise = 0.05;
  LostDigits |= std::abs(billionths - std::round(billionths)) > noise ||
                (whole == 0 && std::round(billionths) == 0);
}

void DecimalCounts::addTo(Builder &builder, const Source &source,
                          const std::string &name) const {
  Real magnitude = 0;
  for (Value whole : Wholes)
    magnitude += std::abs(Real(whole));
  bool hasFractions = !Billionths.empty();
  bool keepsFractions = hasFractions && magnitude < Billion;
  if (hasFractions && !keepsFractions)
    warn(builder, source,
         "counts were rounded to whole numbers, as their total is over a "
         "billion");
  else if (LostDigits)
    warn(builder, source, "counts were rounded to nine decimal places");

  MetricId metric = builder.metric(
      {name, (keepsFractions ? DecimalSamples : metrics::Samples).unit});
  for (ContextId context : Wholes.ids())
    builder.add(context, metric,
                Wholes[context] * (keepsFractions ? Billion : 1));
  for (ContextId context : Billionths.ids())
    builder.add(context, metric,
                keepsFractions ? Billionths[context]
                               : toValue(Real(Billionths[context]) / Billion));
}

} // namespace bough
