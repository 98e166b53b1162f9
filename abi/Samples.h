// How samples of CPU time are kept in a recording.

#ifndef BOUGH_ABI_SAMPLES_H
#define BOUGH_ABI_SAMPLES_H

#include "abi/Recording.h"

namespace bough::abi {

/// Properties of the process, each a number of samples per second of CPU time.
/// The last is there only if the user has set the rate.
constexpr char RateProperty[] = "rate", TickRateProperty[] = "tick rate",
               AskedRateProperty[] = "asked rate";

constexpr uint32_t MostSamplesPerSecond = 10'000;

/// Unless the user has set the rate, a thread is sampled faster than the tick
/// only for this much of its CPU time.
constexpr uint64_t FastMillis = 150;

enum StackFlags : uint32_t {
  InKernel = 1, ///< The time is the kernel's, on behalf of this instruction.
  CallersMissing = 2, ///< The stack could not be followed to its end.
};

/// The stacks of a thread's samples form a tree, whose roots are in
/// instrumented code. An entry is either a call in that tree, or all the
/// samples that found one stack with one context ID.
struct StackEntry {
  /// In a call, the count is 0 and the address is that of the last byte of the
  /// calling instruction.
  Sample sample;
  uint32_t caller; ///< The offset of an earlier entry, or 0.
  uint32_t flags;
};

/// Followed by `StackEntry`s. It takes the place of `SamplesRecord`, which
/// release 0.1 wrote.
struct StacksRecord {
  static constexpr RecordKind Kind = RecordKind::Stacks;
  Record record;
};

static_assert(sizeof(StackEntry) == 40 && sizeof(StacksRecord) == 8);

} // namespace bough::abi

#endif
