// The only functions of libc that the shared runtime interposes. The pass
// cannot insert notices for these, because uninstrumented libraries call them
// too. The interposition works only if the executable itself is linked with the
// runtime, and not if the runtime comes in with a plugin.

#include "rt/Process.h"
#include "rt/Recording.h"
#include "rt/SampleSignal.h"
#include "rt/Thread.h"

#include <dlfcn.h>
#include <pthread.h>

namespace bough::rt {

using Routine = void *(*)(void *);

int createThread(pthread_t *handle, const pthread_attr_t *attributes,
                 Routine routine, void *argument)
    BOUGH_EXPORT("pthread_create");
int cancelThread(pthread_t handle) BOUGH_EXPORT("pthread_cancel");
int nameThread(pthread_t handle, const char *name)
    BOUGH_EXPORT("pthread_setname_np");

namespace {

template <auto Ours>
decltype(Ours) next(const char *name) {
  static std::atomic<void *> function;
  if (!function)
    function = dlsym(RTLD_NEXT, name);
  // The runtime may come after libc, and still be asked through `dlsym`.
  if (!function)
    function = dlsym(RTLD_DEFAULT, name);
  return reinterpret_cast<decltype(Ours)>(function.load());
}

auto nextCreate() { return next<createThread>("pthread_create"); }
auto nextCancel() { return next<cancelThread>("pthread_cancel"); }
auto nextName() { return next<nameThread>("pthread_setname_np"); }

/// Looks the functions up at load time. A later `dlsym` would discard the
/// message that the program's next `dlerror` is to return.
[[gnu::constructor]] void findNextFunctions() {
  nextCreate();
  nextCancel();
  nextName();
}

/// What a new thread is to run. It is free while it has no routine.
struct Launch {
  std::atomic<Routine> routine;
  void *argument;
};

/// One entry for each thread that has been created but has not yet begun to
/// run. If none is free, the thread is sampled only from its first instrumented
/// call.
Launch launches[512];

bool isSampling() { return ownsRecording() && !hasFlags(abi::SamplingOff); }

[[gnu::noinline]] void startEarly(Routine routine) {
  const NoSignals quiet;
  if (!self && isSampling())
    startThread(reinterpret_cast<uint64_t>(routine));
}

void *launch(void *place) {
  auto &launch = *static_cast<Launch *>(place);
  void *argument = launch.argument;
  const Routine routine = launch.routine.exchange(nullptr);
  startEarly(routine);
  [[clang::musttail]] return routine(argument);
}

} // namespace

/// Samples a thread from its start, whether or not it ever runs instrumented
/// code.
int createThread(pthread_t *handle, const pthread_attr_t *attributes,
                 Routine routine, void *argument) {
  for (Launch &place : launches) {
    if (!isSampling())
      break;
    if (Routine none = nullptr;
        !place.routine.compare_exchange_strong(none, routine))
      continue;
    place.argument = argument;
    const int error = nextCreate()(handle, attributes, launch, &place);
    if (error)
      place.routine = nullptr;
    return error;
  }
  return nextCreate()(handle, attributes, routine, argument);
}

/// On the first cancellation, glibc installs its own handler for the signal
/// that samples use. So put ours back in front of it.
int cancelThread(pthread_t handle) {
  const int error = nextCancel()(handle);
  if (const NoSignals quiet; isSampling())
    installHandler();
  return error;
}

/// Records the name at once, so that it is known even if the process is killed.
int nameThread(pthread_t handle, const char *name) {
  const int error = nextName()(handle, name);
  if (const NoSignals quiet; !error && ownsRecording())
    noteThreadName(handle, name);
  return error;
}

} // namespace bough::rt
