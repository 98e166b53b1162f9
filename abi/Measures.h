// The records of the measurements that are off by default, and the functions
// that feed them. All name their context by the offset of a slot.

#ifndef BOUGH_ABI_MEASURES_H
#define BOUGH_ABI_MEASURES_H

#include "abi/Recording.h"

#include <bit>

/// `TimedCall()`: a call or region begins in the context of `current`.
#define BOUGH_TIME_ENTER "__bough_time_enter"
/// `void(uint64_t, void *)`: it ends; takes what `BOUGH_TIME_ENTER` returned.
#define BOUGH_TIME_EXIT "__bough_time_exit"
/// `void(const Descriptor *)`: these frames exist, whether or not they will
/// run.
#define BOUGH_DECLARE "__bough_declare"
/// `void()`: the program is about to start a thread.
#define BOUGH_SPAWNING "__bough_spawning"
/// `void(const pthread_t *)`: the program has just tried to start this thread.
#define BOUGH_SPAWNED "__bough_spawned"
/// `void(void *, size_t, Allocator)` and `void(void *)`.
#define BOUGH_ALLOCATED "__bough_allocated"
#define BOUGH_FREEING "__bough_freeing"

namespace bough::abi {

/// Durations fall into four buckets for each power of two, up to half an hour.
constexpr unsigned DurationBuckets = 160;

constexpr unsigned bucketOf(uint64_t nanos) {
  if (nanos < 4)
    return nanos;
  const unsigned shift = std::bit_width(nanos) - 3;
  const unsigned bucket = 4 * shift + (nanos >> shift);
  return bucket < DurationBuckets ? bucket : DurationBuckets - 1;
}

/// The shortest duration in a bucket.
constexpr uint64_t bucketStart(unsigned bucket) {
  return bucket < 4 ? bucket : uint64_t{4 + bucket % 4} << (bucket / 4 - 1);
}

/// How every record here begins. What follows is a sum, or a state, that starts
/// from zero in a forked child.
struct MeasureHeader {
  Record record;
  uint32_t thread;
  uint32_t slot; ///< 0 outside all instrumented calls.
  uint64_t subject[2];
};

/// The calls of one machine function, or the runs of one region, in one
/// context. A *probe* reads the clock at each entry and exit, and the time
/// since the thread's previous probe is charged to the record of the later one.
struct TimingRecord {
  static constexpr RecordKind Kind = RecordKind::Timing;
  MeasureHeader header;
  /// The time that led up to its entries, which was spent in the caller.
  uint64_t leadNanos;
  /// The time that led up to its exits, which was spent in the function.
  uint64_t tailNanos;
  uint64_t calls, totalNanos, leastNanos, mostNanos;
  uint32_t buckets[DurationBuckets]; ///< These saturate.
};

struct TraceEvent {
  uint64_t nanos; ///< Since the Unix epoch.
  uint32_t slot;
  uint32_t isExit;
};

/// Followed by a ring of `subject[0]` events.
struct TraceRecord {
  static constexpr RecordKind Kind = RecordKind::Trace;
  MeasureHeader header;
  uint64_t written;
};

/// Whose a block is: the C and C++ runtimes keep some for themselves.
enum class Allocator : uint8_t { Program, Runtime };

/// `subject[0]` is an `Allocator`. `subject[1]` is 0, or the address of the
/// code that asked for these blocks.
struct AllocationRecord {
  static constexpr RecordKind Kind = RecordKind::Allocation;
  MeasureHeader header;
  uint64_t count, bytes;
  uint64_t liveBlocks, liveBytes; ///< Without what other threads have freed.
  /// What `heldBytes()` was when the heap was at its peak. It is brought up to
  /// date lazily: if `epoch` differs from that of the `HeapRecord`, this record
  /// has not changed since the peak, and `heldBytes()` itself is the answer.
  uint64_t peakBytes, epoch;
  /// What other threads have freed, negated. Only these need atomic updates.
  uint64_t othersBlocks, othersBytes;

  uint64_t heldBlocks() const { return liveBlocks + othersBlocks; }
  uint64_t heldBytes() const { return liveBytes + othersBytes; }
  bool isPrograms() const {
    return header.subject[0] == static_cast<uint64_t>(Allocator::Program);
  }
};

struct HeapRecord {
  static constexpr RecordKind Kind = RecordKind::Heap;
  MeasureHeader header;
  uint64_t liveBytes, peakBytes;
  uint64_t epoch; ///< Grows at each new peak.
};

enum class WaitKind : uint8_t {
  None,
  Mutex,
  ReadLock,
  WriteLock,
  Condition,
  Barrier,
  Semaphore,
  Join,
  Io,
  Sleep,
};

/// `subject` is a `WaitKind` and the object's address, if there is one.
struct WaitRecord {
  static constexpr RecordKind Kind = RecordKind::Wait;
  MeasureHeader header;
  uint64_t count, nanos; ///< Of the waits that have ended.
  uint64_t startNanos;   ///< Of the one that is under way, or 0.
};

/// An I/O call that is off the CPU for less than this is not taken to have
/// blocked.
constexpr uint64_t ShortestBlockNanos = 20'000;

/// Lock `subject[1]` was asked for while `subject[0]` was held.
struct LockOrderRecord {
  static constexpr RecordKind Kind = RecordKind::LockOrder;
  MeasureHeader header;
  uint64_t count;
  /// A third lock that was held every time, or 0. Two opposite orders cannot
  /// deadlock if both are taken under the same gate.
  uint64_t gate;
};

/// Stands for many `LockOrderRecord`s without a gate, in a context that meets
/// many locks. Lock `subject[1]` was asked for while one of those in the
/// stretch of addresses from `subject[0]` on was held.
struct StripedOrderRecord {
  static constexpr RecordKind Kind = RecordKind::StripedOrder;
  static constexpr uint64_t StretchBytes = 16 << 10, GrainBytes = 8;
  MeasureHeader header;
  uint64_t count;
  uint64_t held[StretchBytes / GrainBytes / 64]; ///< A bit for each grain.
};

/// Says that the address `subject[0]` lies in a module, so that a reader can
/// look up the variable or function that is there.
struct VariableRecord {
  static constexpr RecordKind Kind = RecordKind::Variable;
  MeasureHeader header;
  /// `subject[1]` holds the offset of the `ModuleRecord` above this many bits,
  /// and the address within the module below them.
  static constexpr unsigned ModuleShift = 32;
};

struct LockUse {
  uint64_t object; ///< A lock's address, or a thread's handle.
  uint32_t slot;
  WaitKind kind;
  uint8_t reserved[3];
};

struct PastWait {
  uint64_t startNanos, nanos;
  uint64_t kind;
};

/// What one thread holds and waits for right now, and a ring of its last long
/// waits. If the user has raised the limit on held locks, `subject[0]` is that
/// limit, and an array of so many `LockUse`s follows and replaces `held`.
struct LockStateRecord {
  static constexpr RecordKind Kind = RecordKind::LockState;
  static constexpr unsigned MaxHeld = 32, MaxPast = 128;
  MeasureHeader header;
  LockUse awaited;
  uint64_t heldCount, pastCount;
  LockUse held[MaxHeld];
  PastWait past[MaxPast];
};

enum class Overflowing : uint8_t {
  LockOrders,
  AwaitedObjects,
  HeldLocks,
  LiveBlocks,
};

/// The table `subject[0]`, an `Overflowing`, was full. `subject[1]` is its
/// limit.
struct OverflowRecord {
  static constexpr RecordKind Kind = RecordKind::Overflow;
  MeasureHeader header;
  uint64_t count;
};

/// The thread whose handle is `subject[0]` was started at time `subject[1]`.
/// If both are 0, the context has started threads that have no such record.
struct SpawnRecord {
  static constexpr RecordKind Kind = RecordKind::Spawn;
  /// Whether the time was taken after the call or before it.
  enum class Timing : uint64_t { None, After, Before };
  MeasureHeader header;
  Timing timing;
};

constexpr const char *EventNames[] = {"cycles",       "instructions",
                                      "cache-misses", "branch-misses",
                                      "page-faults",  "context-switches"};
constexpr unsigned EventCount = std::size(EventNames);

/// The events since the thread's previous sample. `subject` is a module and an
/// address, as in a `Sample`; both are 0 for those after its last.
struct EventsRecord {
  static constexpr RecordKind Kind = RecordKind::Events;
  MeasureHeader header;
  uint64_t counted; ///< A bit for each event that the thread could open.
  uint64_t counts[EventCount];
};

/// The size that a record had when it was first released. The fields that an
/// older recording lacks are 0.
template <typename T>
inline constexpr size_t LeastBytes = sizeof(T);
template <>
inline constexpr size_t LeastBytes<AllocationRecord> = 80;
template <>
inline constexpr size_t LeastBytes<WaitRecord> = 48;

static_assert(sizeof(MeasureHeader) == 32 && sizeof(TimingRecord) == 720);
static_assert(sizeof(TraceEvent) == 16 && sizeof(AllocationRecord) == 96);
static_assert(sizeof(LockStateRecord) == 3648 && sizeof(EventsRecord) == 88);

} // namespace bough::abi

#endif
