// --with counters: each thread counts events with `perf_event_open`, and each
// sample at the kernel's tick is charged those that have occurred since the
// last. The events do not send signals of their own, because the signal for a
// context switch would interrupt the system call in which the switch happens.

#include "rt/Measure.h"

#include <cerrno>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/resource.h>

namespace bough::rt {
namespace {

constexpr struct {
  uint32_t type;
  uint64_t config;
} Events[abi::EventCount] = {
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES}};

/// Returns a descriptor or a negated error.
long openEvent(unsigned event) {
  perf_event_attr attributes;
  zeroBytes(&attributes, sizeof attributes);
  attributes.size = sizeof attributes;
  attributes.type = Events[event].type;
  attributes.config = Events[event].config;
  attributes.read_format =
      PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.exclude_hv = true;
  // A context switch always happens in the kernel, so excluding the kernel
  // would make that event count nothing. If we may not include it, it is better
  // that opening the event fails.
  attributes.exclude_kernel =
      attributes.type != PERF_TYPE_SOFTWARE ||
      attributes.config != PERF_COUNT_SW_CONTEXT_SWITCHES;
  const long low =
      sys(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (low < 0)
    return low;
  // Move the descriptor to a high number, as programs expect to get the low
  // ones.
  rlimit files{};
  sys(SYS_getrlimit, RLIMIT_NOFILE, &files);
  const long high = sys(SYS_fcntl, low, F_DUPFD_CLOEXEC,
                        files.rlim_cur < 2048 ? files.rlim_cur / 2 : 1024);
  sys(SYS_close, low);
  return high;
}

/// The program may have closed the descriptor, and opened another in its place.
bool isOpen(const Thread::Event &event) {
  uint64_t id = 0;
  return event.id && sys(SYS_ioctl, event.file, PERF_EVENT_IOC_ID, &id) == 0 &&
         id == event.id;
}

} // namespace

void openEvents(Thread &thread) {
  if (!hasFlags(abi::WithCounters))
    return;
  closeEvents(thread);
  for (unsigned index = 0; index < abi::EventCount; ++index) {
    Thread::Event &event = thread.events[index];
    event.count = 0;
    if ((event.file = openEvent(index)) >= 0)
      sys(SYS_ioctl, event.file, PERF_EVENT_IOC_ID, &event.id);
  }
  readEvents(thread, 0, 0, 0);
}

void readEvents(Thread &thread, uint32_t slot, uint32_t module,
                uint64_t address) {
  auto *record = hasFlags(abi::WithCounters)
                     ? measure<abi::EventsRecord>(thread, slot, module, address)
                     : nullptr;
  for (unsigned index = 0; record && index < abi::EventCount; ++index) {
    Thread::Event &event = thread.events[index];
    struct {
      uint64_t count, enabled, running;
    } reading{};
    if (!isOpen(event) ||
        sys(SYS_read, event.file, &reading, sizeof reading) <= 0 ||
        !reading.running)
      continue;
    // With more events than counters, the kernel takes them in turns.
    const auto count = static_cast<uint64_t>(
        static_cast<double>(reading.count) * reading.enabled / reading.running);
    record->counted |= 1 << index;
    if (count <= event.count)
      continue;
    if (!hasFlags(abi::Paused))
      record->counts[index] += count - event.count;
    event.count = count;
  }
}

void closeEvents(Thread &thread) {
  for (Thread::Event &event : thread.events) {
    if (isOpen(event))
      sys(SYS_close, event.file);
    event.id = 0;
  }
}

} // namespace bough::rt
