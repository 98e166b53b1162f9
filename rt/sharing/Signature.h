// The signature memory, which remembers who has written and who has read each
// byte. For each page it holds a `Page`, with the stamp of the last write to
// each byte, and a `View` for each thread that uses the page. abi/Sharing.h
// explains stamps and views.
//
// Its size is fixed. When the program's data no longer fits, only a sample of
// the new pages is followed, and their traffic is scaled up.
//
// All of it is carved from one mapping. Nothing here takes a lock
// once that exists, so a signal handler may enter or jump out at any point.

#ifndef BOUGH_RT_SHARING_SIGNATURE_H
#define BOUGH_RT_SHARING_SIGNATURE_H

#include "abi/Sharing.h"
#include "rt/System.h"

#include <algorithm>

namespace bough::rt::sharing {

using abi::sharing::CacheLineBytes;
using abi::sharing::CacheLines;
using abi::sharing::MaxThreads;
using abi::sharing::PageBytes;
using abi::sharing::Stamp;

/// Some bytes of one cache line.
struct Span {
  uint8_t offset, bytes;

  /// The part of a range that lies in its first cache line.
  static Span first(uintptr_t address, size_t bytes) {
    const size_t offset = address % CacheLineBytes;
    return {static_cast<uint8_t>(offset),
            static_cast<uint8_t>(std::min(bytes, CacheLineBytes - offset))};
  }

  uint64_t mask() const {
    return bytes ? ~uint64_t{0} >> (CacheLineBytes - bytes) << offset : 0;
  }
};

/// What a thread does with a cache line that it uses much.
struct Habit {
  Stamp stamp; ///< Of a sampled access; 0 if there is no habit.
  Span span;
  bool writes;
  bool exchanged; ///< Data has passed here since the last sample.
};

struct Page;

struct View : abi::sharing::View {
  Page *page; ///< Null in the view that stands for all pages left out.
  Habit habits[CacheLines];
};

struct Page {
  /// With room for an access that is not as aligned as the program claims.
  Stamp stamps[PageBytes + abi::sharing::LargestInlineAccess];
  /// For each cache line, bit `thread % 64` of the threads that have used it.
  uint64_t users[CacheLines];
  /// The bytes that another thread than their writer has read.
  uint64_t consumed[CacheLines];
  uint32_t views[MaxThreads]; ///< As distances from here, in words.
  uintptr_t number;
  uint64_t weight;       ///< How many pages this one stands for.
  uint64_t sampledBytes; ///< The traffic here, if `weight` is above 1.

  static constexpr uint32_t NoRoom = 1;

  View *viewOf(uint32_t thread) {
    const auto words = static_cast<int32_t>(loadAcquire(views[thread]));
    return words == 0 || words == NoRoom
               ? nullptr
               : reinterpret_cast<View *>(reinterpret_cast<uint64_t *>(this) +
                                          words);
  }
};

/// Null until `openSignature` has succeeded.
extern abi::sharing::SignatureRecord *summary;

/// Needs signals blocked and `sharedState`.
bool openSignature();
/// In a forked child, where the kernel has already emptied the memory.
void closeSignature();

/// Returns zeroed room for a thread's own tables, or null.
void *takeThreadRoom(size_t bytes);

/// Returns null if the page is left out, or this thread's view of it.
View *findOrAddView(uintptr_t number, uint32_t thread);

/// Calls `visit` for each page there is with a number from `first` to `last`.
void forEachPage(uintptr_t first, uintptr_t last, void (*visit)(Page &, void *),
                 void *argument);

/// Returns what `bytes` of traffic in a page stand for.
uint64_t weigh(Page &page, uint64_t bytes);

} // namespace bough::rt::sharing

#endif
