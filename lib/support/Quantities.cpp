#include "support/Quantities.h"

#include "support/Text.h"

#include <cmath>
#include <fmt/core.h>

namespace bough {

static std::string scaled(Value value, double step,
                          std::initializer_list<const char *> units) {
  double number = value;
  const auto *unit = units.begin();
  for (; std::abs(number) >= 999.5 && unit + 1 != units.end(); ++unit)
    number /= step;
  double size = std::abs(number);
  int decimals = unit == units.begin() ? 0 : (size < 99.95) + (size < 9.995);
  return fmt::format("{:.{}f} {}", number, decimals, *unit);
}

std::string formatValue(Value value, const Metric &metric) {
  if (value != 0 && metric.unit == "nanoseconds")
    return scaled(value, 1000, {"ns", "us", "ms", "s"});
  if (value != 0 && metric.unit == "bytes")
    return scaled(value, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
  return grouped(value);
}

std::string formatShare(Value value, Value total) {
  return total == 0 ? "" : fmt::format("{:.1f}%", 100.0 * value / total);
}

} // namespace bough
