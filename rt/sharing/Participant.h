// The threads whose accesses are followed, and what each of them records.

#ifndef BOUGH_RT_SHARING_PARTICIPANT_H
#define BOUGH_RT_SHARING_PARTICIPANT_H

#include "rt/Block.h"
#include "rt/Table.h"
#include "rt/sharing/Signature.h"

namespace bough::rt::sharing {

using abi::sharing::SourceLine;
using abi::sharing::Traffic;

/// Where in the program an access is made.
struct Origin {
  SourceLine *line;
  Slot *slot;
};

inline View *cachedViewAt(const abi::sharing::Cache &cache, uintptr_t address) {
  const auto &entry =
      cache.pages[address / PageBytes % abi::sharing::CachedPages];
  return entry.lastByte == (address | (PageBytes - 1))
             ? static_cast<View *>(entry.view)
             : nullptr;
}

struct Participant : abi::sharing::Cache {
  uint32_t index; ///< In the order of first access.
  uint32_t record;
  uint32_t random;

  Table traffic; ///< (slot, line and other's stamp) to entry.
  Traffic *nextTraffic, *trafficEnd;

  /// Lets every access to a page that is left out pass as nothing new.
  View blindView;
  Stamp blindStamps[PageBytes + abi::sharing::LargestInlineAccess];

  uint64_t bit() const { return uint64_t{1} << index % 64; }

  View &viewAt(uintptr_t address) {
    View *known = cachedViewAt(*this, address);
    return known ? *known : cacheView(address);
  }

  Stamp stampAt(SourceLine &line) {
    const Stamp known = stamps[loadAcquire(line.id)];
    return known ? known : addStamp(line);
  }

  /// Returns null during a pause, and if there is no room.
  Traffic *trafficWith(Stamp other, Origin origin);

private:
  View &cacheView(uintptr_t address);
  Stamp addStamp(SourceLine &line);
  Traffic *addTraffic(Stamp other, Origin origin);
};

extern thread_local constinit abi::sharing::Cache *
    cache BOUGH_EXPORT(BOUGH_SHARING_CACHE);
/// Stays empty, and so sends every access to the runtime.
extern abi::sharing::Cache noCache;

extern std::atomic<uint32_t> participantCount;

/// What a stamp stands for.
struct Author {
  uint16_t thread, line;
  bool setup; ///< The process has not started a thread yet.
};
extern Author authors[1 << 16];

/// Makes the calling thread a participant. Returns null if it cannot be one.
Participant *join();

/// In a forked child, which starts with nothing written and nothing read.
void restartAfterFork();

} // namespace bough::rt::sharing

#endif
