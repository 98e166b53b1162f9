// Replaces the checks of a *sweep*, an access that moves evenly over an array
// in a loop, by one check of the whole range before the loop.
//
// That changes the order in which accesses are noted, which matters where a
// write meets another access to the same bytes. So a sweep is noted early only
// if analysis, or a test at run time, shows that the order makes no difference.
// If the test fails, or if the range is short, the checks inside the loop run
// instead.

#ifndef BOUGH_PASS_SHARING_SWEEPS_H
#define BOUGH_PASS_SHARING_SWEEPS_H

#include "pass/sharing/Checks.h"

namespace bough {

/// Returns the checks that are to run before loops, each under a condition. The
/// members of `checks` that they replace get the opposite condition. Also sets
/// the heat to 0 for each read whose address moves on in every iteration.
std::vector<SharingCheck> findSweeps(llvm::Function &function,
                                     llvm::MutableArrayRef<SharingCheck> checks,
                                     llvm::FunctionAnalysisManager &analyses);

} // namespace bough

#endif
