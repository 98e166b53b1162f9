// Live frames point into the mapping, so a child needs the same blocks at the
// same addresses, with nothing counted.
//
// The parent copies nothing and holds no lock across `fork`, where libc takes
// locks of its own. The child reads the parent's mapping while that changes,
// and takes only what is constant: all else starts again from empty.

#include "rt/Fork.h"

#include "rt/Block.h"
#include "rt/Measure.h"
#include "rt/Process.h"
#include "rt/Thread.h"
#include "rt/sharing/Participant.h"

#include <algorithm>
#include <pthread.h>

namespace bough::rt {
namespace {

thread_local constinit struct {
  uint64_t mask;
  uint32_t flags;
  bool ownedRecording;
} atFork = {};

template <typename T>
T &copyOf(T &original, void *copy) {
  T &place = *at<T>(offsetOf(&original), copy);
  copyBytes(&place, &original, sizeof original);
  return place;
}

void copyBlocks(abi::Record &chunk, void *copy) {
  copyOf(reinterpret_cast<abi::ChunkRecord &>(chunk), copy);
  bool addedSinceFork = false;
  forEachBlock(chunk, [&](abi::BlockRecord &record) {
    abi::BlockHeader &header = Block::in(record).header();
    addedSinceFork |= std::max(header.function, header.caller) >= usedBytes ||
                      (self && offsetOf(&record) == self->chunkNext);
    if (addedSinceFork)
      return;
    copyOf(header, copy).shadow = 0;
    std::fill_n(Block::in(copyOf(record, copy)).slots(), record.slotCount,
                &noBlock);
  });
}

void copySamples(abi::Record &record, void *copy) {
  auto *first = at<abi::Sample>(sizeof(abi::SamplesRecord), &record);
  for (abi::Sample &sample : std::span(first, record.bytes / sizeof *first)) {
    if (!sample.thread)
      return;
    abi::Sample &fresh = copyOf(sample, copy);
    fresh.count = fresh.cpuNanos = 0;
  }
}

void copyRecording(void *copy) {
  auto &header = *static_cast<abi::RecordingHeader *>(copy);
  header.limitBytes = recording->limitBytes;
  header.flags =
      abi::Forked |
      (atFork.flags & (abi::Paused | abi::EverPaused | abi::LimitReached |
                       abi::SamplingOff | abi::WithMemory | abi::WithLocks |
                       abi::WithTrace | abi::WithCounters | abi::Static));
  forEachRecord(sizeof header, usedBytes, [&](abi::Record &record) {
    copyOf(record, copy);
    if (sharing::startsAfresh(record.kind))
      return;
    switch (record.kind) {
    case abi::RecordKind::Chunk:
      return copyBlocks(record, copy);
    case abi::RecordKind::Samples:
      return copySamples(record, copy);
    case abi::RecordKind::Thread:
    case abi::RecordKind::Shadow:
      return;
    default:
      return copyBytes(at<char>(offsetOf(&record), copy), &record,
                       abi::isMeasure(record.kind) ? sizeof(abi::MeasureHeader)
                                                   : record.bytes);
    }
  });
}

/// A handler that ran in the child too early would count for the parent.
void beforeFork() {
  constexpr uint64_t GlibcSignals = signalBit(32) | signalBit(33);
  atFork.mask = maskSignals(SIG_BLOCK, ~GlibcSignals);
  atFork.flags = loadAcquire(recording->flags);
  atFork.ownedRecording = ownsRecording();
}

void afterFork() { maskSignals(SIG_SETMASK, atFork.mask); }

void inChild() {
  maskSignals(SIG_BLOCK, ~uint64_t{0});
  sharedState.reset();
  resetMemoryAfterFork();
  sharing::restartAfterFork();
  forgetAllocations();
  if (atFork.ownedRecording && reopenRecording(copyRecording)) {
    restartProcessAfterFork();
    restartThreadsAfterFork();
  }
  afterFork();
}

} // namespace

void watchForks() { pthread_atfork(beforeFork, afterFork, inChild); }

} // namespace bough::rt
