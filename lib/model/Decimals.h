// Counts with fractions. A Value is whole, so these are kept in billionths.

#ifndef BOUGH_MODEL_DECIMALS_H
#define BOUGH_MODEL_DECIMALS_H

#include "bough/Profile.h"

namespace bough {

/// What `samples` becomes in a file whose counts have fractions. Where it meets
/// the whole `samples` of another file, those are converted to it.
inline const Metric DecimalSamples{"samples", "billionths"};

inline constexpr Value Billion = 1'000'000'000;

/// A whole count in that unit. Throws if it is too large.
Value inBillionths(Value count);

/// Spells a value for other programs to read: with all its digits, and with no
/// separator or unit.
std::string plainNumber(Value value, const MetricDescription &description);

} // namespace bough

#endif
