// Private memory in which every word starts out as the address of `noBlock`.
// rt/Inheritance.h says what it is for.

#ifndef BOUGH_RT_FILLER_H
#define BOUGH_RT_FILLER_H

#include "rt/Block.h"

namespace bough::rt {

inline uint64_t fillerWord() { return reinterpret_cast<uint64_t>(&noBlock); }

/// Covers address ranges with filler. It writes a few pages to a memory file
/// once, and maps those privately again and again, which is far quicker than
/// writing every page.
class Filler {
public:
  /// `totalBytes` is roughly how much is to be covered.
  explicit Filler(size_t totalBytes);
  ~Filler();
  Filler(const Filler &) = delete;
  void operator=(const Filler &) = delete;

  /// Replaces whole pages. Returns false if some stay as they were.
  bool cover(char *address, size_t bytes) const;

private:
  long file;
  size_t fileBytes = 0;
};

/// Whether a range of filler still holds nothing but its initial words.
bool isUntouched(const void *filler, size_t bytes);

} // namespace bough::rt

#endif
