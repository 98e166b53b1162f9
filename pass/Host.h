// Deals with the compilation that the pass is part of.

#ifndef BOUGH_PASS_HOST_H
#define BOUGH_PASS_HOST_H

namespace llvm {
class Module;
} // namespace llvm

namespace bough {

/// The flags that Bough needs make the compiler do work that nobody asked for.
/// This spares it that, once `module` is marked. It sets options of the whole
/// process, so it acts only under `-bough-lean`.
void spareHost(llvm::Module &module);

/// Whether the module will be optimized again when it is linked.
bool isForLinkTimeOptimization(const llvm::Module &module);

} // namespace bough

#endif
