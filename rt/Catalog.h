// Copies into the recording what its counters mean, the first time that each
// function or module is met. A recording is thus complete without its binaries.

#ifndef BOUGH_RT_CATALOG_H
#define BOUGH_RT_CATALOG_H

#include "abi/Recording.h"
#include "rt/Mapping.h"

namespace bough::rt {

/// An address as the module's file knows it. Code outside all modules has
/// module 0.
struct Place {
  uint32_t module;
  uint64_t address;
};

/// Returns the place of an address, and adds a record for its module if that is
/// new. Needs signals blocked, and takes `sharedState` itself.
Place placeOf(const void *code);

/// Returns the record of a function, and adds it and its frames if they are
/// new. Returns null if there is no room. `code` is an address in the function.
abi::FunctionRecord *describe(const abi::Descriptor &descriptor,
                              const void *code);

/// These copy a record from the recording of a process that this one descends
/// from. They need signals blocked, and return null if there is no room.
abi::FrameRecord *inherit(uint32_t frame, const Mapping &ancestor);
abi::FunctionRecord *inherit(abi::FunctionRecord &function,
                             const Mapping &ancestor);

/// A forked child first empties the catalog. It then copies its parent's module
/// records to its own recording, and calls `noteModule` for each copy.
void restartCatalogAfterFork();
void noteModule(abi::ModuleRecord &module);

/// Needs `sharedState`.
void addProperty(const char *name, const char *value, size_t valueBytes);

/// Lists the modules loaded so far, whether or not they will be met.
void describeLoadedModules();

} // namespace bough::rt

#endif
