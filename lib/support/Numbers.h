// Numbers as a user types them. Each function throws an Error that says what
// was expected.

#ifndef BOUGH_SUPPORT_NUMBERS_H
#define BOUGH_SUPPORT_NUMBERS_H

#include <cstdint>
#include <string>

namespace bough {

/// A whole number that is not negative.
std::int64_t parseCount(const std::string &text);
/// A finite number.
double parseNumber(const std::string &text);
/// "5%" as 0.05.
double parsePercentage(const std::string &text);

/// Returns `level` if it is one of zstd's levels of compression.
int checkCompression(std::int64_t level);

} // namespace bough

#endif
