// One constructor or destructor of the source becomes several functions, which
// have to make one frame. The *base* variant leaves the virtual bases alone,
// and the *complete* one does not. A complete constructor has its own copy of
// the body, while a complete destructor calls the base variant. The *deleting*
// destructor calls the complete one and then frees the object.

#ifndef BOUGH_PASS_STRUCTORS_H
#define BOUGH_PASS_STRUCTORS_H

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace bough {

/// The function's linkage name, or that of its base variant if it has one.
std::string frameNameOf(const llvm::Function &function);

/// Whether the function is a constructor or destructor that leaves its work to
/// another. That includes a destructor that only destroys its single base: when
/// Clang optimizes, it calls the base's in its place.
bool isForwardingStructor(const llvm::Function &function);

/// If the function is a complete destructor, places the destructors of the
/// virtual bases under the frame of its base variant, like those of the other
/// bases.
void adoptVirtualBases(llvm::Function &function);

} // namespace bough

#endif
