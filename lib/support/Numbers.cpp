#include "support/Numbers.h"

#include "bough/Error.h"

#include <charconv>
#include <cmath>
#include <fmt/format.h>

namespace bough {

template <typename Number>
static bool parseWhole(std::string_view text, Number &number) {
  auto [end, error] =
      std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

std::int64_t parseCount(const std::string &text) {
  std::int64_t count = 0;
  if (!parseWhole(text, count) || count < 0)
    throw Error(fmt::format("expected a whole number, found \"{}\"", text));
  return count;
}

double parseNumber(const std::string &text) {
  double number = 0;
  if (!parseWhole(text, number) || !std::isfinite(number))
    throw Error(fmt::format("expected a number, found \"{}\"", text));
  return number;
}

double parsePercentage(const std::string &text) {
  double percent = 0;
  if (!text.ends_with('%') ||
      !parseWhole(text.substr(0, text.size() - 1), percent) ||
      !std::isfinite(percent) || percent < 0)
    throw Error(
        fmt::format("expected a percentage such as 5%, found \"{}\"", text));
  return percent / 100;
}

int checkCompression(std::int64_t level) {
  constexpr int highest = 22;
  if (level < 1 || level > highest)
    throw Error(
        fmt::format("expected a level of compression from 1 to {}, found {}",
                    highest, level));
  return static_cast<int>(level);
}

} // namespace bough
