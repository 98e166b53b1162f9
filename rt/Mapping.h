// Where a recording lies in memory. It is mapped piece by piece as it grows, so
// that it takes no address space that it does not use, and no piece ever moves.

#ifndef BOUGH_RT_MAPPING_H
#define BOUGH_RT_MAPPING_H

#include "rt/System.h"

#include <span>

namespace bough::rt {

/// One piece. It holds whole records, from the one at `first` on, and so may
/// begin with the same page of the file that the piece before it ends with.
struct Segment {
  char *address; ///< Of the page that `first` is in.
  size_t first;
  size_t bytes;

  size_t offset() const { return first & ~(pageBytes() - 1); }
};

/// There is one writer at a time, and a reader needs no lock.
class Mapping {
public:
  void *at(size_t offset) const {
    const Segment *segment = pieces + loadAcquire(count) - 1;
    while (segment->first > offset)
      --segment;
    return segment->address + (offset - segment->offset());
  }

  /// Returns 0 for a place outside the recording.
  uint32_t offsetOf(const void *place) const {
    for (size_t index = loadAcquire(count); index--;) {
      const Segment &segment = pieces[index];
      const size_t distance = reinterpret_cast<uintptr_t>(place) -
                              reinterpret_cast<uintptr_t>(segment.address);
      if (distance < segment.bytes)
        return segment.offset() + distance;
    }
    return 0;
  }

  std::span<Segment> segments() { return {pieces, count}; }
  bool isFull() const { return count == std::size(pieces); }

  void add(const Segment &segment) {
    pieces[count] = segment;
    storeRelease(count, count + 1);
  }
  void clear() { count = 0; }

private:
  size_t count = 0;
  Segment pieces[96] = {};
};

} // namespace bough::rt

#endif
