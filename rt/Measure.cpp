#include "rt/Measure.h"

#include "rt/Catalog.h"
#include "rt/Process.h"
#include "rt/Symbols.h"

namespace bough::rt {

void declare(const abi::Descriptor *frames) BOUGH_EXPORT(BOUGH_DECLARE);

Thread *startMeasuredThread() {
  // Starting a thread may allocate, and allocating may lead here.
  static thread_local constinit bool starting = false;
  if (starting)
    return nullptr;
  const NoSignals quiet;
  starting = true;
  Thread *thread = startProcess() ? startThread(0) : nullptr;
  starting = false;
  return thread;
}

void *addMeasure(Thread &thread, const MeasureKey &key, size_t bytes) {
  struct Any {
    abi::MeasureHeader header;
  };
  if (!ownsRecording())
    return nullptr;
  // When room is scarce, what is left of it is kept for the counts of calls.
  Any *added = nullptr;
  if (!isCollapsing()) {
    const NoSignals quiet;
    if (void *known = thread.measures.find<void>(key.first(), key.second()))
      return known; // A signal handler came first.
    const Locked locked;
    if ((added = static_cast<Any *>(reserveRecord(bytes)))) {
      added->header = {{key.kind, static_cast<uint32_t>(bytes)},
                       offsetOf(thread.record),
                       key.slot,
                       {key.subject[0], key.subject[1]}};
      commitRecord(bytes);
      thread.measures.insert(key.first(), key.second(), added);
    }
  }
  if (!added)
    setFlags(abi::MeasuresLost);
  return added;
}

void nameAddress(Thread &thread, uint64_t address) {
  const auto *pointer = reinterpret_cast<const void *>(address);
  auto *record = moduleAround(pointer)
                     ? measure<abi::VariableRecord>(thread, 0, address)
                     : nullptr;
  if (!record || record->header.subject[1])
    return;
  const NoSignals quiet;
  if (const Place place = placeOf(pointer); place.address <= UINT32_MAX)
    record->header.subject[1] = uint64_t{place.module}
                                    << abi::VariableRecord::ModuleShift |
                                place.address;
}

void noteOverflow(Thread &thread, abi::Overflowing table, uint64_t limit) {
  if (auto *record = measure<abi::OverflowRecord>(
          thread, 0, static_cast<uint64_t>(table), limit))
    ++record->count;
}

void declare(const abi::Descriptor *frames) {
  if (const NoSignals quiet; startProcess())
    describe(*frames, frames);
}

} // namespace bough::rt
