#include "rt/sharing/Participant.h"

#include "rt/ContextId.h"
#include "rt/Inheritance.h"
#include "rt/Process.h"
#include "rt/Text.h"
#include "rt/Thread.h"

#include <algorithm>
#include <sys/single_threaded.h>

namespace bough::rt::sharing {

abi::sharing::Cache noCache;
thread_local constinit abi::sharing::Cache *cache = &noCache;
std::atomic<uint32_t> participantCount;
Author authors[1 << 16];

namespace {

/// Stands for all source lines that come too late for an ID of their own.
constexpr uint32_t OtherLines = abi::sharing::MaxSourceLines - 1;
constexpr size_t TrafficPerRecord = 32;

thread_local constinit bool leftOut;
uint32_t threadRecords[MaxThreads];
uint32_t lineCount;
Participant *firstThread;
/// Stamp `1 + thread` names no line, and serves when the others have run out.
std::atomic<uint32_t> stampCount;

uint32_t idOf(SourceLine &line) {
  if (const uint32_t id = loadAcquire(line.id))
    return id;
  const NoSignals quiet;
  const Locked locked;
  if (line.id)
    return line.id;
  const size_t bytes = length(line.file) + 1;
  const auto *added =
      lineCount + 1 >= OtherLines
          ? nullptr
          : append<abi::sharing::SourceLineRecord>(bytes, [&](auto &record) {
              record.id = lineCount + 1;
              record.arithmetic = line.arithmetic;
              record.line = line.line;
              copyBytes(&record + 1, line.file, bytes);
            });
  if (added)
    bequeath(added->record);
  storeRelease<uint16_t>(line.id, added ? ++lineCount : OtherLines);
  return line.id;
}

} // namespace

View &Participant::cacheView(uintptr_t address) {
  View *view =
      ownsRecording() ? findOrAddView(address / PageBytes, index) : nullptr;
  auto &entry = pages[address / PageBytes % abi::sharing::CachedPages];
  // A handler must not find one page's address beside another's view.
  storeRelease<uintptr_t>(entry.lastByte, 0);
  storeRelease<abi::sharing::View *>(entry.view, view ? view : &blindView);
  storeRelease(entry.lastByte, address | (PageBytes - 1));
  return view ? *view : blindView;
}

Stamp Participant::addStamp(SourceLine &line) {
  const uint32_t id = idOf(line);
  if (stamps[id])
    return stamps[id];
  uint32_t stamp = 1 + MaxThreads + stampCount++;
  if (stamp < std::size(authors))
    authors[stamp] = {static_cast<uint16_t>(index), static_cast<uint16_t>(id),
                      __libc_single_threaded != 0};
  else
    stamp = 1 + index;
  return stamps[id] = stamp;
}

Traffic *Participant::trafficWith(Stamp other, Origin origin) {
  if (hasFlags(abi::Paused))
    return nullptr;
  auto *known =
      traffic.find<Traffic>(origin.slot, idOf(*origin.line) << 16 | other);
  return known ? known : addTraffic(other, origin);
}

Traffic *Participant::addTraffic(Stamp other, Origin origin) {
  if (summary->trafficLost)
    return nullptr;
  const NoSignals quiet;
  if (nextTraffic == trafficEnd) {
    const Locked locked;
    if (auto *added = append<abi::sharing::TrafficRecord>(
            TrafficPerRecord * sizeof(Traffic),
            [&](auto &added) { added.thread = record; })) {
      nextTraffic = reinterpret_cast<Traffic *>(added + 1);
      trafficEnd = nextTraffic + TrafficPerRecord;
    }
  }
  if (nextTraffic == trafficEnd ||
      !traffic.insert(origin.slot, origin.line->id << 16 | other,
                      nextTraffic)) {
    summary->trafficLost = 1;
    return nullptr;
  }
  Traffic &entry = *nextTraffic++;
  entry.slot = recordedOffset(origin.slot);
  entry.lowest = UINT64_MAX;
  entry.line = origin.line->id;
  entry.setup = authors[other].setup;
  entry.otherLine = authors[other].line;
  storeRelease(entry.otherThread, threadRecords[authors[other].thread]);
  return &entry;
}

Participant *join() {
  if (leftOut || !self || !ownsRecording())
    return nullptr;
  const NoSignals quiet;
  if (cache != &noCache) // A handler has come first.
    return static_cast<Participant *>(cache);
  const Locked locked;
  leftOut = true;
  if (!openSignature())
    return nullptr;
  const uint32_t index = participantCount;
  auto *joined = static_cast<Participant *>(
      index < MaxThreads ? takeThreadRoom(sizeof(Participant)) : nullptr);
  if (!joined) {
    ++summary->threadsLeftOut;
    return nullptr;
  }
  leftOut = false;
  joined->index = joined->random = index;
  joined->spreadsStamp = 0x0001'0001'0001'0001;
  joined->record = threadRecords[index] = offsetOf(self->record);
  authors[1 + index] = {static_cast<uint16_t>(index), 0};

  View &blind = joined->blindView;
  std::fill_n(blind.seen, CacheLines, ~uint64_t{0});
  std::fill_n(blind.owned, CacheLines, ~uint64_t{0});
  blind.stampsDistance = reinterpret_cast<char *>(joined->blindStamps) -
                         reinterpret_cast<char *>(&blind);
  // What the first thread writes from now on is no longer the setup.
  if (index == 0)
    firstThread = joined;
  else if (index == 1)
    for (uint32_t id = 1; id <= lineCount; ++id)
      storeRelease<Stamp>(firstThread->stamps[id], 0);
  ++participantCount;
  cache = joined;
  return joined;
}

void restartAfterFork() {
  closeSignature();
  cache = &noCache;
  leftOut = false;
  participantCount = stampCount = 0;
}

} // namespace bough::rt::sharing
