#ifndef BOUGH_SUPPORT_QUANTITIES_H
#define BOUGH_SUPPORT_QUANTITIES_H

#include "bough/Profile.h"

namespace bough {

/// A count in full; a time or size to three digits, with its unit.
std::string formatValue(Value value, const Metric &metric);
/// "12.5%", or nothing if `total` is zero.
std::string formatShare(Value value, Value total);

} // namespace bough

#endif
