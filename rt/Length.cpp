// The cost mode prices calls such as `strcpy` by the length of their string.

#include "abi/Cost.h"
#include "rt/System.h"

namespace bough::rt {

size_t lengthForPrice(const char *text, size_t limit)
    BOUGH_EXPORT(BOUGH_LENGTH);

/// Reads a word at a time. An aligned word lies in one page, so the bytes after
/// the string's end can be read too.
size_t lengthForPrice(const char *text, size_t limit) {
  using Word [[gnu::may_alias]] = uint64_t;
  constexpr uint64_t Ones = ~uint64_t{0} / 0xff, HighBits = Ones << 7;
  if (!text || limit == 0)
    return 0;
  const auto start = reinterpret_cast<uintptr_t>(text);
  uintptr_t address = start / sizeof(Word) * sizeof(Word);
  uint64_t before = (uint64_t{1} << 8 * (start - address)) - 1;
  for (;; address += sizeof(Word), before = 0) {
    const uint64_t word = *reinterpret_cast<const Word *>(address) | before;
    const uint64_t zeros = (word - Ones) & ~word & HighBits;
    const size_t length =
        address + (zeros ? __builtin_ctzll(zeros) / 8 : sizeof(Word)) - start;
    if (length >= limit)
      return limit;
    if (zeros)
      return length;
  }
}

} // namespace bough::rt
