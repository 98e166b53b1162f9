// Keeps the calls of a replaced `operator new` or `operator delete` countable.

#ifndef BOUGH_PASS_ALLOCATORS_H
#define BOUGH_PASS_ALLOCATORS_H

namespace llvm {
class Module;
} // namespace llvm

namespace bough {

/// The optimizer may drop a `new` together with its `delete`, even if the
/// program has replaced them. This keeps such calls, so that they count at
/// every -O level, provided that the module's operators do nothing but allocate
/// and free. If they do more, keeping them would change what the program does.
void keepReplacedAllocators(llvm::Module &module);

} // namespace bough

#endif
