#include "model/Decimals.h"
#include "model/Descriptions.h"
#include "support/Quantities.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <vector>

namespace bough {
namespace {

using enum MetricDescription::Accuracy;
using enum MetricDescription::Subject;
using enum MetricDescription::Accumulation;
using enum MetricDescription::Notation;

struct BuiltIn {
  std::string_view name, unit, remedy;
  MetricDescription description;
};

const std::vector<BuiltIn> &builtIns() {
  static const std::vector<BuiltIn> all = {
#define BOUGH_METRIC(Constant, name, unit, remedy, ...)                        \
  {name, unit, remedy, {__VA_ARGS__}},
#include "bough/Metrics.def"
  };
  return all;
}

const BuiltIn *findBuiltIn(std::string_view name) {
  std::size_t row = builtInOrder(name);
  return row < builtIns().size() ? &builtIns()[row] : nullptr;
}

MetricDescription guessDescription(const Metric &metric,
                                   std::span<const Metric> all) {
  auto has = [&](const Metric &other) {
    return std::ranges::count(all, other.name, &Metric::name) > 0;
  };
  const BuiltIn *builtIn = findBuiltIn(metric.name);
  MetricDescription description;
  if (builtIn && builtIn->unit == metric.unit)
    description = builtIn->description;
  // Profiles that release 0.1 imported from Callgrind hold no descriptions.
  else if (metric.name == "Ir")
    description = {.accuracy = Exact, .checked = true};

  // A lone `samples` may count anything, as that of folded stacks does.
  if (!has(metrics::Samples) || all.size() == 1)
    return description.accuracy == Sampled ? MetricDescription() : description;
  bool isFromSampler = !has(metrics::Calls) && metric.unit != "bytes";
  return isFromSampler && description.accuracy == Measured
             ? sampledBy(metrics::Samples)
             : description;
}

/// `spell` writes the part before the point.
std::string formatDecimal(Value billionths, std::string (*spell)(Value)) {
  std::string fraction = fmt::format(".{:09}", std::abs(billionths % Billion));
  fraction.resize(fraction.find_last_not_of(".0") + 1);
  return (billionths < 0 ? "-" : "") + spell(std::abs(billionths / Billion)) +
         fraction;
}

} // namespace

std::size_t builtInOrder(std::string_view name) {
  return std::ranges::find(builtIns(), name, &BuiltIn::name) -
         builtIns().begin();
}

MetricDescription builtInDescription(std::string_view name) {
  const BuiltIn *builtIn = findBuiltIn(name);
  return builtIn ? builtIn->description : MetricDescription();
}

std::string howToMeasure(std::string_view metric) {
  const BuiltIn *builtIn = findBuiltIn(metric);
  return builtIn ? std::string(builtIn->remedy) : "";
}

MetricDescription usualDescription(const Metric &metric,
                                   std::span<const Metric> all) {
  return withNotation(guessDescription(metric, all), metric);
}

MetricDescription withNotation(MetricDescription description,
                               const Metric &metric) {
  if (description.notation == ByUnit)
    description.notation = metric.unit == "nanoseconds"         ? Time
                           : metric.unit == "bytes"             ? Size
                           : metric.unit == DecimalSamples.unit ? Decimal
                                                                : Count;
  return description;
}

MetricDescription weakerOf(const MetricDescription &a,
                           const MetricDescription &b) {
  return {std::max(a.accuracy, b.accuracy),
          std::max(a.subject, b.subject),
          std::max(a.accumulation, b.accumulation),
          std::max(a.notation, b.notation),
          a.checked && b.checked,
          std::max(a.sampleCount, b.sampleCount)};
}

std::string MetricDescription::format(std::int64_t value) const {
  if (notation == Time)
    return formatNanos(value);
  if (notation == Decimal)
    return formatDecimal(value, grouped);
  return notation == Size ? formatBytes(value) : grouped(value);
}

std::string plainNumber(Value value, const MetricDescription &description) {
  auto spell = [](Value whole) { return std::to_string(whole); };
  return description.notation == Decimal ? formatDecimal(value, spell)
                                         : spell(value);
}

} // namespace bough
