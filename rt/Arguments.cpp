// Gives each set of a benchmark's arguments a frame; abi/Benchmarks.h says why.

#include "abi/Benchmarks.h"
#include "rt/Block.h"
#include "rt/NumberedFrame.h"

namespace bough::rt {

Slot *enterArguments(const int64_t *first, const int64_t *last)
    BOUGH_EXPORT(BOUGH_ENTER_ARGUMENTS);
void leaveArguments(Slot *slot) BOUGH_EXPORT(BOUGH_LEAVE_ARGUMENTS);

/// A signal handler may run between the load of the context ID and the store.
/// That is harmless, because it leaves the ID as it found it.
Slot *enterArguments(const int64_t *first, const int64_t *last) {
  Slot *const caller = current;
  if (first != last) {
    const NumberedFrame arguments(abi::ArgumentsPrefix, {first, last});
    current = lookUp(caller, arguments.descriptor, __builtin_return_address(0))
                  ->slots();
  }
  return caller;
}

void leaveArguments(Slot *slot) { current = slot; }

} // namespace bough::rt
