#include "rt/Thread.h"

#include "rt/Measure.h"
#include "rt/Process.h"
#include "rt/Recording.h"
#include "rt/Sampler.h"
#include "rt/Settings.h"
#include "rt/Tags.h"
#include "rt/Text.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <pthread.h>
#include <sys/prctl.h>

namespace bough::rt {

thread_local constinit Thread *self;

namespace {

/// Once this many threads have ended, new ones are summed by their start
/// routine, so that a program which starts a thread for each task does not run
/// out of room.
constexpr size_t ThreadsKeptApart = 256;

/// glibc has room for this many keys in each thread. Setting a later one calls
/// `malloc`, which may be the program's own and instrumented.
constexpr pthread_key_t KeysWithoutMalloc = 32;

pthread_key_t endKey;
bool hasEndKey;

size_t endedThreads;
Thread *newestThread;
Thread *idleThreads; ///< Pooled, and ending or ended.

void markEnded(Thread &thread) {
  const Locked locked;
  ++endedThreads;
  if (thread.pooled) {
    thread.nextIdle = idleThreads;
    idleThreads = &thread;
  }
}

void endThread(void *value) {
  auto &thread = *static_cast<Thread *>(value);
  // Asks to be called again, so as to sample the other keys' destructors.
  if (++thread.destructorRounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
    pthread_setspecific(endKey, value);
    return;
  }
  const NoSignals quiet;
  if (!ownsRecording() || &thread != self)
    return;
  stopSampling(thread);
  settleTime(thread);
  settleAllocations(thread);
  readEvents(thread, 0, 0, 0);
  closeEvents(thread);
  thread.account();
  sys(SYS_prctl, PR_GET_NAME, thread.record->name);
  thread.record->endNanos = recording->latestNanos;
  markEnded(thread);
}

/// Only the kernel knows when a thread has run its last destructor.
bool isGone(const Thread &thread) {
  return sys(SYS_tgkill, recording->pid, thread.tid, 0) == -ESRCH;
}

Thread *adoptOrCreate(uint64_t firstKey) {
  const Locked locked;
  for (Thread **link = &idleThreads; *link; link = &(*link)->nextIdle) {
    if (Thread *idle = *link; idle->firstKey == firstKey && isGone(*idle)) {
      *link = idle->nextIdle;
      return idle;
    }
  }
  void *memory = allocate(sizeof(Thread));
  auto *record = memory ? append<abi::ThreadRecord>(0, [](auto &) {}) : nullptr;
  if (!record)
    return nullptr;
  record->startNanos = clockNanos(CLOCK_REALTIME);
  // The memory is zeroed, and a constructor would call `memset`.
  auto *thread = static_cast<Thread *>(memory);
  thread->record = record;
  thread->sampling.timer = Sampling::NoTimer;
  thread->firstKey = firstKey;
  thread->older = newestThread;
  newestThread = thread;
  thread->pooled = endedThreads >= ThreadsKeptApart;
  return thread;
}

void attach(Thread &thread) {
  thread.tid = sys(SYS_gettid);
  thread.destructorRounds = 0;
  thread.cpuClock = clockNanos(CLOCK_THREAD_CPUTIME_ID);
  if (++thread.record->threads == 1)
    thread.record->tid = thread.tid;
  thread.record->endNanos = 0;
  thread.record->handle = pthread_self();
  thread.probedAt = thread.probedAt ? readTimeStamp() : 0;
  openEvents(thread);
  sys(SYS_prctl, PR_GET_NAME, thread.record->name);
  startSampling(thread);
}

} // namespace

uint64_t Thread::account() {
  const uint64_t now = clockNanos(CLOCK_THREAD_CPUTIME_ID);
  if (!now)
    return 0;
  const uint64_t elapsed = now - cpuClock;
  cpuClock = now;
  record->cpuNanos += elapsed;
  storeRelease(recording->latestNanos, clockNanos(CLOCK_REALTIME));
  return elapsed;
}

Thread *startThread(uint64_t firstKey) {
  Thread *thread = adoptOrCreate(firstKey);
  if (!thread)
    return nullptr;
  stopSampling(*thread);
  self = thread;
  clearTag(*thread);
  attach(*thread);
  if (hasEndKey)
    pthread_setspecific(endKey, thread);
  else // Its end will pass unnoticed, so `isGone` has to decide alone.
    markEnded(*thread);
  return thread;
}

void stopSamplingAllThreads() {
  const Locked locked;
  for (Thread *thread = newestThread; thread; thread = thread->older)
    stopSampling(*thread);
}

void readThreadNames() {
  const Locked locked;
  for (const Thread *thread = newestThread; thread; thread = thread->older) {
    if (thread->record->endNanos)
      continue;
    static Text path;
    path.clear() << "/proc/self/task/" << thread->tid << "/comm";
    char name[sizeof thread->record->name];
    if (const size_t bytes = readFile(path.data(), name, sizeof name)) {
      name[bytes - 1] = 0; // In place of the newline.
      copyBytes(thread->record->name, name, bytes);
    }
  }
}

void noteThreadName(uint64_t handle, const char *name) {
  const Locked locked;
  for (const Thread *thread = newestThread; thread; thread = thread->older)
    if (abi::ThreadRecord &record = *thread->record;
        record.handle == handle && !record.endNanos)
      return copyBytes(record.name, name,
                       std::min(length(name) + 1, sizeof record.name));
}

void watchThreads() {
  if (pthread_key_create(&endKey, endThread) != 0)
    return;
  hasEndKey = endKey < KeysWithoutMalloc;
  if (!hasEndKey)
    pthread_key_delete(endKey);
}

void forgetTimersAfterFork() {
  for (Thread *thread = newestThread; thread; thread = thread->older) {
    thread->sampling.timer = Sampling::NoTimer;
    thread->sampling.fastTimer = {};
  }
}

void restartThreadsAfterFork(Thread *forking) {
  idleThreads = nullptr;
  endedThreads = 0;
  newestThread = nullptr;
  if (!forking)
    return;
  closeEvents(*forking);
  if (Thread *thread = startThread(forking->firstKey))
    thread->timedNanos = forking->timedNanos;
}

} // namespace bough::rt
