// Google Benchmark runs one function with many sets of arguments, each for as
// many iterations as fit into a time. So that their costs do not mix, the cost
// mode runs each set under a frame of its own, such as `[arguments 64/8]`.

#ifndef BOUGH_ABI_BENCHMARKS_H
#define BOUGH_ABI_BENCHMARKS_H

/// `Slot *(const int64_t *first, const int64_t *last)`: enters the frame for
/// these arguments, if there are any. Returns the context ID as it was.
#define BOUGH_ENTER_ARGUMENTS "__bough_enter_arguments"
/// `void(Slot *)`: goes back to that context ID.
#define BOUGH_LEAVE_ARGUMENTS "__bough_leave_arguments"

namespace bough::abi {

/// The name of such a frame is this, the arguments with slashes between them,
/// and a closing bracket.
inline constexpr char ArgumentsPrefix[] = "[arguments ";

} // namespace bough::abi

#endif
