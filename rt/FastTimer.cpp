#include "rt/FastTimer.h"

#include "rt/SampleSignal.h"
#include "rt/System.h"

#include <algorithm>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/resource.h>

namespace bough::rt {
namespace {

/// If RLIMIT_SIGPENDING is below this, the timer is not started, because the
/// user's other processes could fill the rest of the queue.
constexpr uint64_t ShortestQueue = 1024;

long openEvent(uint64_t periodNanos) {
  perf_event_attr attributes;
  zeroBytes(&attributes, sizeof attributes);
  attributes.size = sizeof attributes;
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_TASK_CLOCK;
  attributes.sample_period = periodNanos;
  attributes.disabled = true;
  attributes.exclude_kernel = true;
  attributes.exclude_hv = true;
  attributes.remove_on_exec = true;
  return sys(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

} // namespace

bool FastTimer::start(int tid, uint64_t periodNanos, uint64_t signals) {
  stop();
  rlimit queue{};
  sys(SYS_prlimit64, 0, RLIMIT_SIGPENDING, nullptr, &queue);
  const long file =
      queue.rlim_cur < ShortestQueue ? -1 : openEvent(periodNanos);
  if (file < 0)
    return false;
  mapping = std::max(
      sys(SYS_mmap, nullptr, pageBytes(), PROT_READ, MAP_SHARED, file, 0), 0L);
  const f_owner_ex owner{F_OWNER_TID, tid};
  running = mapping && sys(SYS_fcntl, file, F_SETOWN_EX, &owner) == 0 &&
            sys(SYS_fcntl, file, F_SETSIG, SampleSignal) == 0 &&
            sys(SYS_fcntl, file, F_SETFL, O_ASYNC) == 0 &&
            sys(SYS_ioctl, file, PERF_EVENT_IOC_REFRESH,
                std::min(queue.rlim_cur / 8, signals)) == 0;
  sys(SYS_close, file);
  if (!running)
    stop();
  return running;
}

void FastTimer::stop() {
  if (mapping)
    sys(SYS_munmap, mapping, pageBytes());
  mapping = 0;
  running = false;
}

} // namespace bough::rt
