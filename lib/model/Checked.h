#ifndef BOUGH_MODEL_CHECKED_H
#define BOUGH_MODEL_CHECKED_H

#include "bough/Profile.h"

namespace bough {

[[noreturn]] void throwCorrupt(std::string_view fault);
[[noreturn]] void throwOverflow(std::string_view what);
[[noreturn]] void throwTooDeep();

/// `sum += value`, or an Error that names `what` was being summed.
inline void addChecked(Value &sum, Value value, std::string_view what) {
  if (__builtin_add_overflow(sum, value, &sum))
    throwOverflow(what);
}

/// Throws unless `tables` keep every promise that Profile makes about them.
/// Fills in `subtreeEnd` on the way.
void validate(detail::Tables &tables);

} // namespace bough

#endif
