#include "support/Quantities.h"

#include <cmath>
#include <ctime>
#include <fmt/format.h>

namespace bough {

static std::string scaled(std::int64_t value, double step,
                          std::initializer_list<const char *> units) {
  if (value == 0)
    return "0";
  double number = value;
  const auto *unit = units.begin();
  for (; std::abs(number) >= 999.5 && unit + 1 != units.end(); ++unit)
    number /= step;
  double size = std::abs(number);
  int decimals = unit == units.begin() ? 0 : (size < 99.95) + (size < 9.995);
  return fmt::format("{:.{}f} {}", number, decimals, *unit);
}

std::string formatNanos(std::int64_t nanos) {
  return scaled(nanos, 1000, {"ns", "us", "ms", "s"});
}

std::string formatBytes(std::int64_t bytes) {
  return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string formatShare(std::int64_t value, std::int64_t total) {
  return total == 0 ? "" : fmt::format("{:.1f}%", 100.0 * value / total);
}

std::string formatDate(std::int64_t nanos) {
  std::time_t seconds = nanos / 1'000'000'000;
  std::tm parts{};
  char text[32];
  if (nanos == 0 || !gmtime_r(&seconds, &parts))
    return "";
  return {text, std::strftime(text, sizeof text, "%F %T UTC", &parts)};
}

} // namespace bough
