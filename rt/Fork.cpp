// Gives a forked child a recording of its own, which holds only what it does
// after the fork.
//
// The parent copies nothing and holds no lock across `fork`, where libc takes
// locks of its own. The child may therefore find any table half changed, and
// starts each of them again from empty.

#include "rt/Fork.h"

#include "rt/Catalog.h"
#include "rt/ContextId.h"
#include "rt/Inheritance.h"
#include "rt/Locks.h"
#include "rt/Measure.h"
#include "rt/Process.h"
#include "rt/RecordingFile.h"
#include "rt/Samples.h"
#include "rt/Tags.h"
#include "rt/Thread.h"
#include "rt/sharing/Participant.h"

#include <pthread.h>

namespace bough::rt {
namespace {

/// The flags that describe one process's fate, rather than how it was set up.
constexpr uint32_t OwnFlags = abi::Ended | abi::LimitReached | abi::FileStuck |
                              abi::CountsLost | abi::ChildLost |
                              abi::ThreadUnsampled | abi::MeasuresLost;

thread_local constinit struct {
  uint64_t mask;
  uint32_t flags;
  bool childMayRecord;
} atFork = {};

/// Blocks signals until the child has its own recording. A signal handler that
/// ran in the child before that would count in the parent's.
void beforeFork() {
  constexpr uint64_t GlibcSignals = signalBit(32) | signalBit(33);
  atFork.mask = maskSignals(SIG_BLOCK, ~GlibcSignals);
  atFork.flags = loadAcquire(recording->flags);
  // A signal handler may fork while it has interrupted the making of a block.
  // That work then goes on in the child and needs the recording as it was, so
  // such a child gets none of its own.
  atFork.childMayRecord =
      ownsRecording() &&
      !(self && self->isWorkspaceInUse(__builtin_frame_address(0)));
}

void afterFork() { maskSignals(SIG_SETMASK, atFork.mask); }

void recordChild() {
  Thread *const forking = std::exchange(self, nullptr);
  abi::RecordingHeader *parent = leaveParentsRecording();
  if (!parent ||
      !reopenRecording(*parent, abi::Forked | (atFork.flags & ~OwnFlags)))
    return setFlags(abi::ChildLost);
  restartProcessAfterFork();
  restartCatalogAfterFork();
  copyBequests();
  restartSamplesAfterFork();
  restartThreadsAfterFork(forking);
  restartTagsAfterFork(forking);
  currentSlot(); // Adopts the calls that are most likely to be under way.
}

void inChild() {
  const NoSignals quiet;
  sharedState.reset();
  forgetTimersAfterFork();
  sharing::restartAfterFork();
  forgetAllocations();
  restartLocksAfterFork();
  if (!atFork.childMayRecord)
    setFlags(abi::ChildLost);
  else if (file::exists())
    recordChild();
  else // Memory that stands in for the file has been copied like any other.
    restartProcessAfterFork();
}

} // namespace

void watchForks() {
  pthread_atfork(beforeFork, afterFork, [] {
    inChild();
    afterFork();
  });
}

} // namespace bough::rt
