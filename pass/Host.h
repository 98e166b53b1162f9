// Deals with the compilation that the pass is part of.

#ifndef BOUGH_PASS_HOST_H
#define BOUGH_PASS_HOST_H

namespace llvm {
class Module;
} // namespace llvm

namespace bough {

/// Bough has Clang keep the names of values and emit line tables, which slows
/// the rest of the compilation down. Once `module` is marked, this drops the
/// names and switches off costly work on debug information that nobody asked
/// for. It sets options of the whole process, so it acts only under
/// `-bough-lean`.
void spareHost(llvm::Module &module);

/// Whether the module will be optimized again when it is linked.
bool isForLinkTimeOptimization(const llvm::Module &module);
/// Whether that will be done by ThinLTO.
bool isForThinLto(const llvm::Module &module);

} // namespace bough

#endif
