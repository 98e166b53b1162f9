// Finds the calls that lead from instrumented code to a sample in a library.

#ifndef BOUGH_RT_UNWIND_H
#define BOUGH_RT_UNWIND_H

#include <cstddef>
#include <cstdint>
#include <ucontext.h>

namespace bough::rt {

/// Makes unwinding stop at the function that holds `code`. Needs `sharedState`.
void noteInstrumented(const void *code);

/// The interrupted instruction and then its callers, up to the first that is
/// instrumented, or as far as they can be found.
///
/// A function that is on the stack several times is kept only at its outermost
/// call, and where it was interrupted. So recursion makes no new stacks.
class Stack {
public:
  struct Frame {
    uint64_t address; ///< For a caller, that of the last byte of its call.
    uint64_t function;
  };

  /// Needs all signals blocked. It never faults, whatever the stack holds.
  explicit Stack(const ucontext_t &state);

  Frame frames[64];
  size_t size = 0;
  /// Whether it ends in instrumented code or at the thread's first function.
  bool isWhole = false;

private:
  bool push(Frame frame);
};

} // namespace bough::rt

#endif
