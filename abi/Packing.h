// How an object file keeps descriptors and names small. Heavy inlining gives a
// function more frames than instructions, and a template a name of a thousand
// bytes. The runtime unpacks a descriptor when its function first runs, and
// leaves the names to the reader.

#ifndef BOUGH_ABI_PACKING_H
#define BOUGH_ABI_PACKING_H

#include "abi/Descriptor.h"

namespace bough::abi {

/// A descriptor that `isPacked`. It is followed by the pointers to its texts,
/// by the rest of the tables that come after its terms, and by unsigned LEB128
/// numbers:
///
///   for node 0:           frame
///   for each other node:  its index less its parent, step in frame
///   for each site:        step in node, callee
///   for each term:        step in node, above the bits of `TermBits`
///
/// A step is the difference from the row before, or from 0, as a `zigzag`.
struct PackedDescriptor {
  Descriptor head;
  uint32_t textCount;
  uint32_t tableBytes;
};

enum TermBits : uint32_t {
  /// The term's step in counter, the `zigzag` of its weight and its count
  /// follow. Otherwise it counts calls, with a weight of 1 or -1.
  UnusualTerm = 1,
  NextCounter = 2, ///< And not that of the term before.
  Subtracts = 4,
};
constexpr unsigned TermBitCount = 3;

/// Maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ...
constexpr uint64_t zigzag(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ -uint64_t{number < 0};
}
constexpr int64_t fromZigzag(uint64_t code) { return code >> 1 ^ -(code & 1); }

/// A compressed list of names. It is followed by a zlib stream of the names,
/// each ended by a NUL. In a frame that has the flag `ListedName`, `name`
/// points at such a list, and `info.scope` is the index of the name in it.
struct NameList {
  uint64_t key; ///< A hash of the names, and always odd.
  uint32_t packedBytes, plainBytes;
};

static_assert(sizeof(PackedDescriptor) == 48 && sizeof(NameList) == 16);

} // namespace bough::abi

#endif
