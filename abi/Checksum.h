// The checksum of a finished recording. Each step is a bijection, so a change
// within any one word always changes the result.

#ifndef BOUGH_ABI_CHECKSUM_H
#define BOUGH_ABI_CHECKSUM_H

#include <bit>
#include <cstddef>
#include <cstdint>

namespace bough::abi {

class Checksum {
public:
  /// `bytes` is a multiple of 8.
  void add(const void *start, size_t bytes) {
    const auto *next = static_cast<const char *>(start);
    for (const char *end = next + bytes; next != end; next += 8) {
      uint64_t word;
      __builtin_memcpy(&word, next, sizeof word);
      state = std::rotl(state ^ word, 29) * 0x9e3779b97f4a7c15;
    }
  }

  /// Is never 0.
  uint64_t value() const { return state ? state : 1; }

private:
  uint64_t state = 0;
};

} // namespace bough::abi

#endif
