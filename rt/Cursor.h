// Decodes the numbers in packed descriptors and in unwind tables.

#ifndef BOUGH_RT_CURSOR_H
#define BOUGH_RT_CURSOR_H

#include <algorithm>
#include <cstdint>

namespace bough::rt {

/// Takes fixed-size and LEB128 numbers off a range of bytes.
struct Cursor {
  const uint8_t *next, *end;

  /// A cursor without an end, for data whose own contents say how long it is.
  static Cursor endless(const uint8_t *first) {
    return {first, reinterpret_cast<const uint8_t *>(UINTPTR_MAX)};
  }

  bool atEnd() const { return next >= end; }

  /// Gives zero past the end.
  template <typename T>
  T take() {
    T value = 0;
    if (next + sizeof value <= end)
      __builtin_memcpy_inline(&value, next, sizeof value);
    next += sizeof value;
    return value;
  }
  uint64_t takeUnsigned() { return takeVariable(false); }
  int64_t takeSigned() { return takeVariable(true); }
  /// Takes a length, and then as many bytes.
  Cursor takeBlock() {
    const uint64_t bytes = takeUnsigned();
    const uint8_t *first = next;
    next += std::min<uint64_t>(bytes, atEnd() ? 0 : end - next);
    return {first, next};
  }

private:
  uint64_t takeVariable(bool isSigned) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64;) {
      const auto byte = take<uint8_t>();
      value |= uint64_t{byte & 0x7fu} << shift;
      shift += 7;
      if (byte & 0x80)
        continue;
      if (isSigned && byte & 0x40 && shift < 64)
        value |= ~uint64_t{0} << shift;
      break;
    }
    return value;
  }
};

} // namespace bough::rt

#endif
