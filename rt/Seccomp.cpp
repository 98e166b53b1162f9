// A seccomp filter kills a process for a system call that the program itself
// would never make. So instrumented code shows each filter to the runtime
// before it installs it, and from then on the runtime runs the filter on each
// of its own calls first. One that would not be allowed fails with EPERM, like
// any other that the runtime has to do without.
//
// We assume that a filter holds for all threads, and that installing it
// succeeds. At worst the runtime then does without a call that it could have
// made.

#include "rt/Memory.h"
#include "rt/Process.h"
#include "rt/Recording.h"
#include "rt/RecordingFile.h"
#include "rt/Thread.h"

#include <algorithm>
#include <cerrno>
#include <linux/filter.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>
#include <sys/mman.h>

namespace bough::rt {

void beforeSystemCall(long number, long first, long second, long third)
    BOUGH_EXPORT(BOUGH_BEFORE_SYSTEM_CALL);
void beforeSeccompLoad(void *rules, int (*exportTo)(void *, int))
    BOUGH_EXPORT(BOUGH_BEFORE_SECCOMP_LOAD);

namespace {

using Program = std::span<const sock_filter>;

/// Allows only the return from a handler. It stands for the strict mode, and
/// for a filter that cannot be read.
constexpr sock_filter Strictest[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL)};

struct Filter {
  Program program;
  const Filter *older;
};

const Filter *newestFilter;

uint32_t calculate(unsigned operation, uint32_t left, uint32_t right) {
  switch (operation) {
  case BPF_ADD:
    return left + right;
  case BPF_SUB:
    return left - right;
  case BPF_MUL:
    return left * right;
  case BPF_DIV:
    return right ? left / right : 0;
  case BPF_AND:
    return left & right;
  case BPF_OR:
    return left | right;
  case BPF_XOR:
    return left ^ right;
  case BPF_LSH:
    return left << right % 32;
  case BPF_RSH:
    return left >> right % 32;
  default:
    return -left;
  }
}

bool holds(unsigned test, uint32_t left, uint32_t right) {
  return test == BPF_JEQ   ? left == right
         : test == BPF_JGT ? left > right
         : test == BPF_JGE ? left >= right
                           : left & right;
}

/// Runs the part of classic BPF that seccomp(2) accepts. The kernel has not
/// seen the program yet, so nothing in it is trusted.
uint32_t verdictOf(Program program, const seccomp_data &call) {
  constexpr size_t Words = sizeof call / 4;
  uint32_t data[Words], memory[BPF_MEMWORDS], a = 0, x = 0;
  copyBytes(data, &call, sizeof data);
  zeroBytes(memory, sizeof memory);
  for (size_t next = 0; next < program.size();) {
    const auto [code, ifTrue, ifFalse, k] = program[next++];
    const uint32_t operand = BPF_SRC(code) == BPF_X ? x : k;
    const uint32_t loaded = BPF_MODE(code) == BPF_ABS ? data[k / 4 % Words]
                            : BPF_MODE(code) == BPF_MEM
                                ? memory[k % BPF_MEMWORDS]
                            : BPF_MODE(code) == BPF_LEN ? sizeof data
                                                        : k;
    switch (BPF_CLASS(code)) {
    case BPF_LD:
    case BPF_LDX:
      (BPF_CLASS(code) == BPF_LD ? a : x) = loaded;
      break;
    case BPF_ST:
    case BPF_STX:
      memory[k % BPF_MEMWORDS] = BPF_CLASS(code) == BPF_ST ? a : x;
      break;
    case BPF_ALU:
      a = calculate(BPF_OP(code), a, operand);
      break;
    case BPF_JMP:
      next += BPF_OP(code) == BPF_JA            ? k
              : holds(BPF_OP(code), a, operand) ? ifTrue
                                                : ifFalse;
      break;
    case BPF_RET:
      return BPF_RVAL(code) == BPF_A ? a : k;
    default:
      a = x = BPF_MISCOP(code) == BPF_TAX ? a : x;
    }
  }
  return SECCOMP_RET_KILL;
}

bool allow(const Filter *filter, long number, const long *arguments) {
  seccomp_data call;
  call.nr = number;
  call.arch = AuditArchitecture;
  call.instruction_pointer = reinterpret_cast<uint64_t>(&allow);
  copyBytes(call.args, arguments, sizeof call.args);
  for (; filter; filter = filter->older) {
    const uint32_t action =
        verdictOf(filter->program, call) & SECCOMP_RET_ACTION_FULL;
    if (action != SECCOMP_RET_ALLOW && action != SECCOMP_RET_LOG)
      return false;
  }
  return true;
}

/// The filters that `permits` asks, which in one thread may include one that is
/// not yet in force.
thread_local constinit const Filter *onTrial;

bool vet(long number, const long *arguments) {
  return allow(onTrial ? onTrial : loadAcquire(newestFilter), number,
               arguments);
}

bool isKnown(Program program) {
  for (const Filter *filter = newestFilter; filter; filter = filter->older)
    if (std::ranges::equal(filter->program, program, [](auto left, auto right) {
          return std::bit_cast<uint64_t>(left) ==
                 std::bit_cast<uint64_t>(right);
        }))
      return true;
  return false;
}

Filter *copyOf(Program program) {
  auto *filter =
      static_cast<Filter *>(allocate(sizeof(Filter) + program.size_bytes()));
  if (!filter)
    return nullptr;
  copyBytes(filter + 1, program.data(), program.size_bytes());
  *filter = {{reinterpret_cast<sock_filter *>(filter + 1), program.size()},
             newestFilter};
  return filter;
}

/// What the runtime can do under a filter.
struct Abilities {
  bool growing, allocating, sampling;
};

Abilities abilitiesUnder(const Filter *filter) {
  onTrial = filter;
  const Abilities abilities{
      file::mayGrow(), mayMapPages(),
      permits(SYS_rt_sigreturn) &&
          permits(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &filter)};
  onTrial = nullptr;
  return abilities;
}

/// Prepares for a filter that is about to be installed. While it still can,
/// this reserves the room that the filter will keep us from getting later, and
/// stops sampling if the filter would forbid that.
void confine(Program program) {
  const NoSignals quiet;
  if (!startProcess())
    return;
  if (isKnown(program))
    return;
  Filter *filter = copyOf(program);
  if (!filter) {
    static Filter unknown{Strictest};
    filter = &unknown;
  }
  vetSystemCall = vet;
  const Abilities before = abilitiesUnder(newestFilter),
                  after = abilitiesUnder(filter);
  const size_t aheadBytes = recording->limitBytes / abi::ConfinedShare;
  if (before.growing && !after.growing) {
    const Locked locked;
    reserveAhead(aheadBytes);
  }
  if (before.allocating && !after.allocating)
    allocateAhead(aheadBytes);
  if (!after.growing || !after.allocating)
    setFlags(abi::Confined);
  if (before.sampling && !after.sampling) {
    accountProcess();
    setFlags(abi::SamplingForbidden);
    stopSamplingAllThreads();
  }
  const Locked locked;
  if (filter->program.data() != Strictest)
    filter->older = newestFilter; // Another thread may have added one since.
  storeRelease<const Filter *>(newestFilter, filter);
}

} // namespace

void beforeSystemCall(long number, long first, long second, long third) {
  const bool isPrctl = number == SYS_prctl && int(first) == PR_SET_SECCOMP;
  if (!isPrctl && number != SYS_seccomp)
    return;
  const int mode = isPrctl ? second : first;
  // Libraries find out what the kernel can do by calls that are sure to fail.
  if (isPrctl ? mode == SECCOMP_MODE_STRICT
              : mode == SECCOMP_SET_MODE_STRICT && !int(second) && !third) {
    confine(Strictest);
    lacksTimeStamps = true;
  }
  if (const auto *filter = reinterpret_cast<const sock_fprog *>(third);
      mode == (isPrctl ? SECCOMP_MODE_FILTER : SECCOMP_SET_MODE_FILTER) &&
      filter && filter->filter && filter->len)
    confine({filter->filter, filter->len});
}

/// libseccomp reveals the program for its rules only by writing it to a file.
void beforeSeccompLoad(void *rules, int (*exportTo)(void *, int)) {
  constexpr size_t MostBytes = BPF_MAXINSNS * sizeof(sock_filter);
  const int savedError = errno;
  const long file = sys(SYS_memfd_create, "bough", MFD_CLOEXEC);
  auto *program = static_cast<sock_filter *>(mapPages(MostBytes));
  long bytes = 0;
  if (file >= 0 && program && file::largestAllowed() >= MostBytes &&
      exportTo(rules, file) == 0)
    bytes = sys(SYS_pread64, file, program, MostBytes, 0);
  if (file >= 0)
    sys(SYS_close, file);
  confine(bytes > 0 ? Program(program, bytes / sizeof *program) : Strictest);
  if (program)
    sys(SYS_munmap, program, MostBytes);
  errno = savedError;
}

} // namespace bough::rt
