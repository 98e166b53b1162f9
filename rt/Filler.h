// Private memory in which every word starts out as the address of `noBlock`.
// rt/Inheritance.h says what it is for.

#ifndef BOUGH_RT_FILLER_H
#define BOUGH_RT_FILLER_H

#include "rt/Block.h"

namespace bough::rt {

inline uint64_t fillerWord() { return reinterpret_cast<uint64_t>(&noBlock); }

/// Writes a few pages once and maps them again and again, so that covering
/// takes far less than copying would.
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

bool isUntouched(const void *filler, size_t bytes);

} // namespace bough::rt

#endif
