#ifndef BOUGH_SUPPORT_QUANTITIES_H
#define BOUGH_SUPPORT_QUANTITIES_H

#include <cstdint>
#include <string>

namespace bough {

/// "1.25 ms": three digits and a unit.
std::string formatNanos(std::int64_t nanos);
/// "1.25 MiB": three digits and a unit.
std::string formatBytes(std::int64_t bytes);
/// "12.5%", or nothing if `total` is zero.
std::string formatShare(std::int64_t value, std::int64_t total);
/// A time since the Unix epoch as "2024-05-01 12:00:00 UTC"; nothing for zero.
std::string formatDate(std::int64_t nanos);

} // namespace bough

#endif
