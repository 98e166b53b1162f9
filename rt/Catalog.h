// Copies into the recording what its counters mean, the first time that each
// function or module is met. A recording is thus complete without its binaries.

#ifndef BOUGH_RT_CATALOG_H
#define BOUGH_RT_CATALOG_H

#include "abi/Recording.h"

namespace bough::rt {

/// An address as the module's file knows it. Code outside all modules has
/// module 0.
struct Place {
  uint32_t module;
  uint64_t address;
};

/// These need signals blocked, and take `sharedState` themselves.
Place placeOf(const void *code);
/// Returns null if there is no room. `code` is an address in the function.
abi::FunctionRecord *describe(const abi::Descriptor &descriptor,
                              const void *code);

/// Needs `sharedState`.
void addProperty(const char *name, const char *value, size_t valueBytes);

/// Lists the modules loaded so far, whether or not they will be met.
void describeLoadedModules();

} // namespace bough::rt

#endif
