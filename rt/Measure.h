// What the optional measurements, such as `--with memory`, have in common. Each
// keeps its results in records of abi/Measures.h, which belong to one thread,
// one context and one subject. Only that thread adds such a record, and it
// finds the record again through a table of its own, without locking.

#ifndef BOUGH_RT_MEASURE_H
#define BOUGH_RT_MEASURE_H

#include "abi/Measures.h"
#include "rt/ContextId.h"
#include "rt/Process.h"
#include "rt/Thread.h"

namespace bough::rt {

Thread *startMeasuredThread();

/// The calling thread, started if need be; null if nothing can be recorded.
inline Thread *measuredThread() {
  if (Thread *thread = self) [[likely]]
    return ownsRecording() ? thread : nullptr;
  return startMeasuredThread();
}

struct MeasureKey {
  abi::RecordKind kind;
  uint32_t slot;
  uint64_t subject[2];

  uint64_t first() const {
    return uint64_t{slot} << 32 | static_cast<uint32_t>(kind);
  }
  uint64_t second() const {
    return subject[0] * 0x9e3779b97f4a7c15 + subject[1];
  }
};

/// Returns null, and notes the loss, if there is no room.
void *addMeasure(Thread &thread, const MeasureKey &key, size_t bytes);

/// The thread's record for a context and a subject, added if there is none.
template <typename T>
T *measure(Thread &thread, uint32_t slot, uint64_t first = 0,
           uint64_t second = 0, size_t extraBytes = 0) {
  const MeasureKey key{T::Kind, slot, {first, second}};
  if (T *known = thread.measures.find<T>(key.first(), key.second())) [[likely]]
    return known;
  // Build the key again and do not pass `key`, whose address would then be
  // taken. That lets the usual path above keep it in registers.
  return static_cast<T *>(addMeasure(thread, {T::Kind, slot, {first, second}},
                                     sizeof(T) + extraBytes));
}

/// Lets readers find the symbol for an address, if a module holds it.
void nameAddress(Thread &thread, uint64_t address);

/// Lets readers say which table was full.
void noteOverflow(Thread &thread, abi::Overflowing table, uint64_t limit);

/// Charges the time since the thread's last timed probe to its context.
void settleTime(Thread &thread);

/// Hardware and kernel events. These need signals blocked.
void openEvents(Thread &thread);
void readEvents(Thread &thread, uint32_t slot, uint32_t module,
                uint64_t address);
void closeEvents(Thread &thread);

/// Adds to the heap's size what a thread that ends has kept to itself.
void settleAllocations(Thread &thread);

/// In a forked child: forgets the parent's heap blocks.
void forgetAllocations();

} // namespace bough::rt

#endif
