// What instructions and library calls cost. docs/cost.md lists these prices.

#ifndef BOUGH_PASS_COST_PRICES_H
#define BOUGH_PASS_COST_PRICES_H

#include "llvm/ADT/StringRef.h"

namespace bough {

/// An instruction costs 1, except for these, which take many times as long.
constexpr unsigned DivisionPrice = 4; ///< Square roots too.
constexpr unsigned AtomicPrice = 8;   ///< Locked updates and fences.

/// Takes LLVM's name for a machine instruction.
unsigned priceOfOpcode(llvm::StringRef name);
unsigned priceOfAssembly(llvm::StringRef text);

/// How to tell the number of bytes that a call works on. Below, "the argument"
/// and "it" mean the one that `Price::argument` selects.
enum class Size : uint8_t {
  None,
  Argument, ///< The argument is their number.
  Product,  ///< It and the next one multiplied are.
  String,   ///< It is a string of that length.
  Joined,   ///< It and the next one are strings, of that length together.
  Items,    ///< The result multiplied by it is their number.
  Result,   ///< The result is their number, unless it is negative.
  NonNull,  ///< It is a pointer, which counts as one unit unless it is null.
  /// The argument gives them, as a number or a string, if the result is 0. A
  /// comparison that fails has mostly ended early.
  IfEqual,
  /// The same, but any other result is where a search from the first argument
  /// has ended.
  UntilFound,
  /// If the result is 0, the first argument is a string of that length, up to
  /// the number that the argument gives.
  IfEqualPrefix,
};

/// What a call of a library function costs: `base`, plus `perUnit` for each
/// `UnitBytes` that it works on.
struct Price {
  static constexpr unsigned UnitBytes = 32;

  /// Parted by spaces. A name that ends in `*` stands for all that begin so.
  llvm::StringRef names;
  unsigned base;
  unsigned perUnit = 0;
  Size size = Size::None;
  unsigned argument = 0;
};

/// Takes a linkage name, and returns null if there is no price for it.
const Price *priceOfCall(llvm::StringRef name);

/// What the conversions in a format add to a call of `printf` or `scanf`; 0 for
/// any other function.
unsigned priceOfFormat(llvm::StringRef callee, llvm::StringRef format);

} // namespace bough

#endif
