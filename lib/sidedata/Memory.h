// What a context has allocated and no one has freed. In an interval, it is how
// much more the context holds than it did.

#ifndef BOUGH_SIDEDATA_MEMORY_H
#define BOUGH_SIDEDATA_MEMORY_H

#include "sidedata/Codec.h"

namespace bough::side {

struct HeldMemory {
  /// "program", or "runtime" for what the C and C++ runtimes keep.
  std::string owner;
  auto fields() { return std::tie(owner); }

  static HeldMemory of(bool isProgram) {
    return {isProgram ? "program" : "runtime"};
  }
  bool isProgram() const { return owner == "program"; }
};

struct HeldBlocks : HeldMemory {
  static constexpr Kind Rules{.name = "bough.held-blocks"};
};

struct HeldBytes : HeldMemory {
  static constexpr Kind Rules{.name = "bough.held-bytes"};
};

} // namespace bough::side

#endif
