// Notes which context starts which thread.

#include "rt/Measure.h"

#include <atomic>
#include <cerrno>
#include <utility>

namespace bough::rt {

void spawning() BOUGH_EXPORT(BOUGH_SPAWNING);
void spawned(const uint64_t *handle) BOUGH_EXPORT(BOUGH_SPAWNED);

/// Stays 0 in code from release 0.1, which does not call `spawning`.
static thread_local constinit uint64_t spawnBegan = 0;

void spawning() { spawnBegan = clockNanos(CLOCK_REALTIME); }

void spawned(const uint64_t *handle) {
  using Timing = abi::SpawnRecord::Timing;
  // Threads beyond this many are summed anyway, so for those one record for
  // each context is enough.
  constexpr unsigned MostSpawns = 1024;
  static std::atomic<unsigned> spawns;
  const uint64_t began = std::exchange(spawnBegan, 0);
  if (!self)
    return;
  uint64_t thread = 0, nanos = 0;
  // The new thread may already have freed the memory that holds its handle. To
  // test whether that can be read, pass it to a system call that fails either
  // way: with EFAULT if the memory is gone, and otherwise with EINVAL.
  if (spawns < MostSpawns &&
      sys(SYS_rt_sigprocmask, -1, handle, nullptr, sizeof *handle) == -EINVAL) {
    ++spawns;
    thread = *handle;
    nanos = began ? began : clockNanos(CLOCK_REALTIME);
  }
  if (auto *record =
          measure<abi::SpawnRecord>(*self, currentSlot(), thread, nanos))
    record->timing = began ? Timing::Before : Timing::After;
}

} // namespace bough::rt
