// Keeps the runs of a Google Benchmark apart by their arguments.

#ifndef BOUGH_PASS_BENCHMARKS_H
#define BOUGH_PASS_BENCHMARKS_H

#include "llvm/IR/Function.h"

namespace bough {

/// If a lowered function holds a timed loop of Google Benchmark, makes it run
/// under a frame that is named for the benchmark's arguments.
void separateBenchmarkArguments(llvm::Function &function);

} // namespace bough

#endif
