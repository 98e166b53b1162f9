#ifndef BOUGH_MODEL_CHECKED_H
#define BOUGH_MODEL_CHECKED_H

#include "bough/Profile.h"

namespace bough {

[[noreturn]] void throwOverflow(std::string_view what);

/// `sum += value`, or an Error that names `what` was being summed.
inline void addChecked(Value &sum, Value value, std::string_view what) {
  if (__builtin_add_overflow(sum, value, &sum))
    throwOverflow(what);
}

/// Throws unless `tables` keep every promise that Profile makes about them.
/// `subtreeEnd` is not looked at.
void validate(const detail::Tables &tables);

} // namespace bough

#endif
