#include "rt/preload/Waiting.h"

#include <unwind.h>
#include <utility>

namespace bough::rt {
namespace {

/// Waits nest if a signal handler waits, or if one function that waits is
/// written in terms of another.
constexpr unsigned MostNested = 4;

thread_local constinit struct Pending {
  Wait wait;
  const void *mutex;
} pending[MostNested] = {};
thread_local constinit unsigned depth = 0;

void endWaitsAbove(unsigned wanted) {
  while (depth > wanted) {
    const auto [wait, mutex] = std::exchange(pending[depth - 1], {});
    --depth;
    endWait(wait);
    if (mutex)
      acquired(abi::WaitKind::Mutex, mutex);
  }
}

} // namespace

/// The personality routine of `waitIn`, which the unwinder calls as it leaves
/// that frame. A destructor would need the C++ library's routine, and with it
/// that library in every process.
[[gnu::used]] _Unwind_Reason_Code
leaveWait(int, _Unwind_Action actions) __asm__("__bough_leave_wait");
_Unwind_Reason_Code leaveWait(int, _Unwind_Action actions) {
  if (actions & _UA_CLEANUP_PHASE && depth)
    endWaitsAbove(depth - 1);
  return _URC_CONTINUE_UNWIND;
}

[[gnu::noinline]] long waitIn(Call call, abi::WaitKind kind,
                              const void *mutex) {
  // 0x1b says that the address is stored in 32 bits, relative to its place.
  __asm__(".cfi_personality 0x1b, __bough_leave_wait");
  const unsigned outer = depth;
  if (outer == MostNested)
    return call();
  ++depth;
  pending[outer] = {beginWait(kind, kind <= abi::WaitKind::Join
                                        ? call.arguments[0]
                                        : nullptr),
                    mutex};
  const long result = call();
  endWaitsAbove(outer);
  return result;
}

// A thread can call `longjmp` during a wait only from a signal handler. We take
// the jump to leave the wait, and end it here.
BOUGH_WRAP(longjmp, endWaitsAbove(0); return call())
BOUGH_WRAP(_longjmp, endWaitsAbove(0); return call())
BOUGH_WRAP(siglongjmp, endWaitsAbove(0); return call())
BOUGH_WRAP(__longjmp_chk, endWaitsAbove(0); return call())

} // namespace bough::rt
