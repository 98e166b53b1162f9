// The layout of a recording, which the runtime writes and the library reads.
//
// A recording is a header and then records, little-endian and 8-byte aligned.
// Records refer to each other by their offset in the file. A reader skips the
// kinds that it does not know.

#ifndef BOUGH_ABI_RECORDING_H
#define BOUGH_ABI_RECORDING_H

#include "abi/Packing.h"

namespace bough::abi {

constexpr char RecordingMagic[] = "BOUGHREC";
constexpr char RecordingExtension[] = ".boughrec";
constexpr uint32_t RecordingVersion = 2;

enum RecordingFlags : uint32_t {
  Ended = 1 << 0,    ///< The process exited or called `exec`.
  Forked = 1 << 1,   ///< Holds what a child did after `fork`.
  Snapshot = 1 << 2, ///< Is a copy made by `bough_snapshot`.
  Paused = 1 << 3,
  EverPaused = 1 << 4,
  LimitReached = 1 << 5,    ///< New contexts collapse, for the memory limit...
  FileStuck = 1 << 6,       ///< ...or because the file could not grow.
  CountsLost = 1 << 7,      ///< Even collapsed contexts found no room.
  ChildLost = 1 << 8,       ///< A child could not get a recording of its own.
  ThreadUnsampled = 1 << 9, ///< A thread could not get a timer.
  SamplingOff = 1 << 10,
  WithMemory = 1 << 11,
  WithLocks = 1 << 12,
  WithTrace = 1 << 13,
  WithCounters = 1 << 14,
  MeasuresLost = 1 << 15, ///< A record of abi/Measures.h found no room.
  Static = 1 << 16,       ///< Nothing can be preloaded into the program.
  /// A seccomp filter keeps the file from growing...
  Confined = 1 << 17,
  SamplingForbidden = 1 << 18, ///< ...or time from being sampled.
  /// Libraries did not share the executable's context ID, as it hides it...
  ContextIdHidden = 1 << 19,
  ContextIdBypassed = 1 << 20, ///< ...or as they preferred the runtime's.
  TicksOnly = 1 << 21, ///< A thread was sampled only at the kernel's tick.
  StacksCut = 1 << 22, ///< Samples in libraries were kept without callers.
  /// `bough record` has moved `latestNanos` up to the death of the process.
  DeathSeen = 1 << 23,
  TooManyTags = 1 << 24,
  TagsLost = 1 << 25, ///< A block could not be divided among tags.
};

/// Just before a seccomp filter takes away its means to get more room, a
/// process reserves its memory limit divided by this.
constexpr uint64_t ConfinedShare = 32;

struct RecordingHeader {
  char magic[8];
  uint32_t version;
  uint32_t flags;
  uint64_t usedBytes; ///< The end of the last whole record.
  uint64_t limitBytes;
  uint32_t pid;
  uint32_t parentPid;
  uint64_t startNanos;  ///< Since the Unix epoch, like all points in time here.
  uint64_t latestNanos; ///< When the process was last seen to run.
  uint64_t cpuNanos;    ///< Of all threads, when it ended or was copied.
  uint64_t memoryBytes; ///< What the runtime had taken by then.
};

enum class RecordKind : uint32_t {
  None, ///< Ends the blocks of a chunk.
  Property,
  Module,
  Frame,
  Function,
  Thread,
  Chunk,
  Block,
  Samples,
  Shadow,
  Padding,
  Seal,
  Recursion,
  Stacks, ///< See abi/Samples.h.
  OwnSymbols,
  Tag, ///< See abi/Tags.h.
  // Those of abi/Measures.h.
  Timing = 16,
  Trace,
  Allocation,
  Heap,
  Wait,
  LockOrder,
  Variable,
  LockState,
  Spawn,
  Events,
  Overflow,
  StripedOrder,
  Names = 64,
};

constexpr bool isMeasure(RecordKind kind) {
  return kind >= RecordKind::Timing && kind <= RecordKind::StripedOrder;
}

struct Record {
  RecordKind kind;
  uint32_t bytes; ///< With this header and whatever follows the struct.
};

/// The first record, from version 2 on.
struct SealRecord {
  static constexpr RecordKind Kind = RecordKind::Seal;
  Record record;
  /// The `Checksum` of the used bytes with this word as 0, taken when the
  /// process ended or was copied. It is 0 while the recording may change.
  uint64_t checksum;
};
constexpr size_t SealOffset = sizeof(RecordingHeader);

/// Followed by a name and a value, each ended by a NUL. The value of "command"
/// is a NUL-separated list.
struct PropertyRecord {
  static constexpr RecordKind Kind = RecordKind::Property;
  Record record;
  uint64_t textBytes;
};

/// An executable or shared library. Followed by its path.
struct ModuleRecord {
  static constexpr RecordKind Kind = RecordKind::Module;
  Record record;
  uint64_t fileBytes; ///< With the time, identifies a file without build ID.
  uint64_t modifiedNanos;
  uint32_t buildIdBytes;
  uint8_t buildId[36];
};

/// A copy of a list of names, followed by its stream.
struct NamesRecord {
  static constexpr RecordKind Kind = RecordKind::Names;
  Record record;
  NameList list;
};

/// Followed by the name and the file of an `abi::Frame`, each ended by a NUL.
/// In place of a `ListedName` stands the 32-bit offset of its `NamesRecord`.
struct FrameRecord {
  static constexpr RecordKind Kind = RecordKind::Frame;
  Record record;
  FrameInfo info;
};

/// Followed by the symbols that a module's notes list; see abi/Calls.h.
struct OwnSymbolsRecord {
  static constexpr RecordKind Kind = RecordKind::OwnSymbols;
  Record record;
};

/// A copy of a descriptor whose nodes name `FrameRecord`s. Followed by its
/// texts.
struct FunctionRecord {
  static constexpr RecordKind Kind = RecordKind::Function;
  Record record;
  uint32_t module;
  uint32_t reserved;
  uint64_t address; ///< Of its call to `miss`, in the module's file.
  Descriptor descriptor;
};

struct ThreadRecord {
  static constexpr RecordKind Kind = RecordKind::Thread;
  Record record;
  uint32_t tid;
  uint32_t threads; ///< How many threads, one after another, counted here.
  uint64_t startNanos;
  uint64_t endNanos; ///< 0 while it runs.
  uint64_t cpuNanos;
  char name[16];
  uint64_t handle; ///< Its `pthread_t`.
};

/// Room that one thread fills with blocks.
struct ChunkRecord {
  static constexpr RecordKind Kind = RecordKind::Chunk;
  Record record;
  uint32_t thread;
  uint32_t reserved;
};

/// Followed by the counters, a `BlockHeader` and the slots.
struct BlockRecord {
  static constexpr RecordKind Kind = RecordKind::Block;
  Record record;
  uint32_t counterCount;
  uint32_t slotCount;

  /// Where the block pointer points, from the start of the record.
  uint64_t keyOffset() const {
    return sizeof *this + uint64_t{8} * counterCount +
           offsetof(BlockHeader, key);
  }
};

/// All the samples that found a thread at one address with one context ID.
struct Sample {
  uint32_t thread;
  uint32_t slot; ///< 0 outside all instrumented calls.
  uint32_t module;
  uint32_t count; ///< 0 in an unused entry.
  uint64_t address;
  uint64_t cpuNanos;
};

/// Followed by `Sample`s.
struct SamplesRecord {
  static constexpr RecordKind Kind = RecordKind::Samples;
  Record record;
};

/// Says that a recursion has spent its `RecursionBudget`. A block in it may
/// stand for many contexts, of which its `caller` gives only the first.
struct RecursionRecord {
  static constexpr RecordKind Kind = RecordKind::Recursion;
  Record record;
  uint32_t slot;  ///< A call inside the recursion.
  uint32_t frame; ///< One of its functions, which is on the way to that call.
};

/// Lets a reader leave out what a block counted during pauses, when counting in
/// fact goes on. It is followed by a word for each counter. During a pause
/// `frozen` is set, and the word is the true count. At other times the word is
/// the excess that has to be subtracted from the counter. The assignment
/// `word = counter - word` switches from either meaning to the other.
struct ShadowRecord {
  static constexpr RecordKind Kind = RecordKind::Shadow;
  Record record;
  uint64_t frozen;
};

static_assert(sizeof(RecordingHeader) == 72 && sizeof(PropertyRecord) == 16);
static_assert(sizeof(ModuleRecord) == 64 && sizeof(FrameRecord) == 16);
static_assert(sizeof(FunctionRecord) == 64 && sizeof(ThreadRecord) == 64);
static_assert(sizeof(ChunkRecord) == 16 && sizeof(BlockRecord) == 16);
static_assert(sizeof(Sample) == 32 && sizeof(ShadowRecord) == 16);

} // namespace bough::abi

#endif
