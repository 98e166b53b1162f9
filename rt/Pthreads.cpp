// The only functions of libc that the shared runtime stands in for. Libraries
// that are not instrumented call them too, and nothing else would tell of that.
// They take effect where the executable itself is linked with the runtime.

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

/// A later `dlsym` would clear the program's `dlerror`.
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

/// Threads that find none free are sampled from their first instrumented call.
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

/// The first cancellation installs glibc's handler over that of the samples.
int cancelThread(pthread_t handle) {
  const int error = nextCancel()(handle);
  if (const NoSignals quiet; isSampling())
    installHandler();
  return error;
}

/// Keeps the name even if the process is killed.
int nameThread(pthread_t handle, const char *name) {
  const int error = nextName()(handle, name);
  if (const NoSignals quiet; !error && ownsRecording())
    noteThreadName(handle, name);
  return error;
}

} // namespace bough::rt
