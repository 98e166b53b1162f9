#include "rt/Process.h"

#include "abi/Checksum.h"
#include "abi/Launchers.h"
#include "rt/Catalog.h"
#include "rt/FindObject.h"
#include "rt/Fork.h"
#include "rt/Inheritance.h"
#include "rt/Measure.h"
#include "rt/Sampler.h"
#include "rt/Settings.h"
#include "rt/Text.h"
#include "rt/Thread.h"

#include <cstring>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

namespace bough::rt {

Mutex sharedState;

void leaving() BOUGH_EXPORT(BOUGH_LEAVING);
void staying() BOUGH_EXPORT(BOUGH_STAYING);
void confining() BOUGH_EXPORT(BOUGH_CONFINING);

namespace {

std::atomic<bool> started;
/// Whether the recording is this process's, and if so whether it is *sealed*,
/// that is, has its checksum.
enum class Ownership { None, Open, Sealed };
/// Points into a page that the kernel clears in every child, so that a child
/// finds `None` there however it was started.
std::atomic<Ownership> *ownership;
/// Whether the kernel does clear that page. If it does not, only the process ID
/// reveals a child that ran no fork handlers.
bool isOwnershipWiped;
uint64_t cpuClockAtStart;
Text executable;
utsname machine;
size_t eventsPerThread;

/// What the recording's name begins with. For an MPI job that includes the host
/// and the rank, because ranks on different hosts may have the same process ID,
/// and not every shared file system honours O_EXCL.
const char *recordingName(const char *rank) {
  static Text name;
  const char *program = baseName(executable.data());
  // Leaves room for the rest of the file's name.
  const size_t longest = NAME_MAX - 64 - (rank ? sizeof machine.nodename : 0);
  name << (length(program) > longest ? "program" : program);
  if (rank && !contains(machine.nodename, "/"))
    name << "." << machine.nodename;
  if (rank)
    name << ".rank" << rank;
  return name.data();
}

void describeProcess(const char *rank) {
  static char command[16 << 10];
  const size_t bytes = readFile("/proc/self/cmdline", command, sizeof command);
  addProperty("command", command, bytes ? bytes - 1 : 0);
  addProperty("host", machine.nodename, length(machine.nodename));
  if (rank)
    addProperty(abi::RankProperty, rank, length(rank));
}

/// After `ld.so ./app`, the kernel takes the dynamic linker for the program.
/// The linker has corrected the auxiliary vector, though.
void findExecutable() {
  const bool startedByLinker = !getauxval(AT_BASE) && isLinkedDynamically();
  if (!startedByLinker && sys(SYS_readlinkat, AT_FDCWD, "/proc/self/exe",
                              executable.data(), PATH_MAX) > 0)
    return;
  const auto *name = reinterpret_cast<const char *>(getauxval(AT_EXECFN));
  if (static Text here;
      *name != '/' && sys(SYS_getcwd, here.data(), PATH_MAX) > 0)
    executable << here.data() << "/";
  executable << (after(name, "./") ? after(name, "./") : name);
}

void start() {
  if (!canFindObjects())
    return warn("nothing will be recorded: ", "Bough needs glibc 2.35 or later",
                "");
  examineMachine();
  cpuClockAtStart = clockNanos(CLOCK_PROCESS_CPUTIME_ID);
  findExecutable();
  const Settings settings = readSettings(executable.data());

  sys(SYS_uname, &machine);
  const char *program = recordingName(settings.rank);
  if (const int error =
          openRecording(settings.folder, program, settings.limitBytes))
    warn("nothing will be recorded: cannot write to ", settings.folder, ": ",
         strerrordesc_np(error));
  if (!recording || !(ownership = static_cast<std::atomic<Ownership> *>(
                          mapPages(pageBytes()))))
    return;
  isOwnershipWiped = wipeInChildren(ownership, pageBytes());
  *ownership = Ownership::Open;

  eventsPerThread = settings.traceEvents;
  recording->flags |=
      settings.measures | (isLinkedDynamically() ? 0 : uint32_t{abi::Static});
  describeProcess(settings.rank);
  if (settings.sampling)
    prepareSampling(settings.samplingRate);
  else
    setFlags(abi::SamplingOff);
  watchThreads();
}

/// Writes the checksum. It first empties this thread's current slot and its
/// tables of callees. Any later call on this thread then misses, and so
/// withdraws the checksum before it counts. Another thread may go on counting
/// unnoticed, which readers allow for.
void seal() {
  if (self)
    self->usual.callees = self->spare.callees = {};
  if (const uint32_t slot = currentSlot())
    *at<Slot>(slot) = &noBlock;
  const Locked locked;
  *ownership = Ownership::Sealed;
  abi::Checksum checksum;
  forEachStretch(
      0, [&](const char *start, size_t bytes) { checksum.add(start, bytes); });
  if (isSealed())
    at<abi::SealRecord>(abi::SealOffset)->checksum = checksum.value();
}

// Priorities up to 100 are reserved for what has to run before any user's
// constructor, and after any destructor.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wprio-ctor-dtor"
[[gnu::constructor(1)]] void construct() {
  if (const NoSignals quiet; !startProcess())
    return;
  watchForks();
  findHiddenContextId();
  describeLoadedModules();
}

[[gnu::destructor(1)]] void destruct() { leaving(); }
#pragma clang diagnostic pop

} // namespace

bool ownsRecording() {
  if (!isOwnershipWiped && !(ownership && isOwnProcess())) [[unlikely]]
    return false;
  if (isSealed()) [[unlikely]] {
    *ownership = Ownership::Open;
    storeRelease<uint64_t>(at<abi::SealRecord>(abi::SealOffset)->checksum, 0);
  }
  return ownership && *ownership != Ownership::None;
}

bool isOwnProcess() {
  const long pid = sys(SYS_getpid);
  return pid == recording->pid || pid < 0;
}

bool isSealed() { return ownership && *ownership == Ownership::Sealed; }

bool startProcess() {
  if (!started) {
    const Locked locked;
    if (!started)
      start();
    started = true;
  }
  if (ownership && !ownsRecording())
    setFlags(abi::ChildLost);
  return ownsRecording();
}

void restartProcessAfterFork() {
  cpuClockAtStart = clockNanos(CLOCK_PROCESS_CPUTIME_ID);
  *ownership = Ownership::Open;
}

void accountProcess() {
  if (!isOwnProcess())
    return;
  adoptAllInUse();
  if (self) {
    settleTime(*self);
    readEvents(*self, 0, 0, 0);
    self->account();
  }
  readThreadNames();
  recording->memoryBytes = chargedSoFar();
  if (const uint64_t now = clockNanos(CLOCK_REALTIME))
    recording->latestNanos = now;
  if (const uint64_t cpuClock = clockNanos(CLOCK_PROCESS_CPUTIME_ID))
    recording->cpuNanos = cpuClock - cpuClockAtStart;
}

size_t traceEvents() { return eventsPerThread; }

const char *executablePath() { return executable.data(); }

/// Marks the recording as ended, and seals it. Nothing is torn down, because
/// other threads still run and an `exec` may fail.
void leaving() {
  dropWaitingSamples();
  const NoSignals quiet;
  if (!ownsRecording() || !isOwnProcess())
    return;
  accountProcess();
  setFlags(abi::Ended);
  seal();
}

/// Without this, a process that is killed after a failed `exec` would seem to
/// have reached its end.
void staying() {
  if (ownsRecording() && isOwnProcess())
    __atomic_fetch_and(&recording->flags, ~uint32_t{abi::Ended},
                       __ATOMIC_RELEASE);
}

void confining() {
  const NoSignals quiet;
  if (!ownsRecording())
    return;
  const Locked locked;
  prepareForLosingPath();
}

} // namespace bough::rt
