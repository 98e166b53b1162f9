// The flags that Bough needs make the compiler do work that nobody asked for.

#ifndef BOUGH_PASS_HOST_H
#define BOUGH_PASS_HOST_H

namespace llvm {
class Module;
} // namespace llvm

namespace bough {

/// Spares the rest of the compilation that work, once `module` is marked. It
/// sets options of the whole process, so it acts only under `-bough-lean`.
void spareHost(llvm::Module &module);

} // namespace bough

#endif
