// The table that follows the descriptor of a function in `Mode::Cost`. It says
// how many machine instructions of the plain build each count stands for.
//
// Few edges of a function have a counter; the others are sums and differences
// of those. A *value* is a counter or such a sum, and the counters are numbered
// first. The cost of a place is the sum of `weight * value` over its charges.
// All of this is in integers, so that the same work always costs the same.

#ifndef BOUGH_ABI_COST_H
#define BOUGH_ABI_COST_H

#include <cstdint>

/// `size_t(const char *, size_t)`: as `strnlen`, which the program may have
/// replaced. A null pointer has the length 0.
#define BOUGH_LENGTH "__bough_length"

namespace bough::abi {

/// An offset into the text at the end of the table. 0 is the empty string.
using TextOffset = uint32_t;

/// Stands for the name of a function that is called through a pointer.
constexpr char UnknownCallee[] = "?";

/// Followed by its addends, places and charges, by a `TextOffset` for each of
/// the descriptor's sites, and by strings that each end in a NUL. A site's
/// string names its callee if that is in another module and has no price.
struct CostTable {
  uint32_t bytes; ///< With all that follows.
  uint32_t sumCount;
  uint32_t addendCount;
  uint32_t placeCount;
  uint32_t chargeCount;
  TextOffset compiler;
  TextOffset flags; ///< The options that shaped the code, parted by spaces.
};

/// Adds `value` to the value `sum`, or subtracts it if `negated`. Addends are
/// sorted by `sum` and name only earlier values, so one pass computes them all.
struct Addend {
  uint32_t sum;
  uint32_t value : 31;
  uint32_t negated : 1;
};

/// Where cost is charged: one source line in one node.
struct CostPlace {
  uint32_t node;
  uint32_t line;
  TextOffset file; ///< Empty for the file of the node's frame.
  /// Unless this is 0, the place holds the price of calls to the function with
  /// this `symbol`. If that is instrumented, it counts for itself instead.
  uint32_t callee;
};

/// Each unit of a value adds `weight` to the cost of a place.
struct Charge {
  uint32_t place;
  uint32_t value;
  int32_t weight;
};

static_assert(sizeof(CostTable) == 28 && sizeof(Addend) == 8);
static_assert(sizeof(CostPlace) == 16 && sizeof(Charge) == 12);

} // namespace bough::abi

#endif
