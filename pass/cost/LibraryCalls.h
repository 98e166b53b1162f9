// The part of a library call's price that depends on its arguments.

#ifndef BOUGH_PASS_COST_LIBRARYCALLS_H
#define BOUGH_PASS_COST_LIBRARYCALLS_H

#include "pass/cost/MachineCode.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace bough {

/// The name of the callee if it may be outside the module and has no price, as
/// `abi::CostTable` has it for a site.
llvm::StringRef unpricedCallee(const llvm::CallBase &call);

/// What constant arguments add to each run of `call`.
std::optional<Work> priceOfConstants(const llvm::CallBase &call);

/// A counter of the module, each unit of which costs `work`.
struct Meter {
  unsigned counter;
  Work work;
};

/// Inserts increments for what is known only at run time: the bytes that `call`
/// works on, and whether a pointer leads to a function with a price.
llvm::SmallVector<Meter, 1> meterCall(llvm::CallBase &call);

} // namespace bough

#endif
