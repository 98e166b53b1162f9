#include "rt/Measure.h"

#include "rt/Catalog.h"
#include "rt/Process.h"

namespace bough::rt {

void declare(const abi::Descriptor *frames) BOUGH_EXPORT(BOUGH_DECLARE);

Thread *measuredThread() {
  if (self) [[likely]]
    return ownsRecording() ? self : nullptr;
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
  // The last room is left to the counts of calls.
  Any *added = nullptr;
  if (!hasFlags(abi::LimitReached | abi::FileStuck)) {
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

void declare(const abi::Descriptor *frames) {
  if (const NoSignals quiet; startProcess())
    describe(*frames, frames);
}

} // namespace bough::rt
