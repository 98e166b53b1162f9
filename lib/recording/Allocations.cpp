#include "recording/Measures.h"
#include "sidedata/Memory.h"

#include <algorithm>

namespace bough::recording {
namespace {

/// libstdc++ sets memory aside as it starts, for exceptions that are thrown
/// when the heap is full. That is not the program's, even if the library is
/// linked into it. Where symbols are stripped, the pool is known by its
/// usual size, and by being allocated outside all instrumented calls.
bool isEmergencyPool(const NamedAddress &caller,
                     const abi::AllocationRecord &record) {
  constexpr uint64_t BytesUntilGcc12 = 72704, BytesSinceGcc13 = 73728;
  if (caller.symbol.find("eh_alloc.cc") != std::string::npos)
    return true;
  return ((caller.symbol.empty() && !record.header.slot) ||
          caller.symbol.starts_with("_ZN12_GLOBAL__N_14poolC")) &&
         record.count == 1 &&
         (record.bytes == BytesUntilGcc12 || record.bytes == BytesSinceGcc13);
}

/// What is held is the difference of two words. A running thread may have
/// changed only one of them when they were read, so it can come out negative.
Value atLeastZero(uint64_t held) {
  return std::max<Value>(static_cast<Value>(held), 0);
}

} // namespace

void addAllocations(const Image &image, SourceTree &tree,
                    Symbolizer &symbolizer, Builder &builder) {
  if (!image.process.has(abi::WithMemory))
    return;
  if (image.process.has(abi::Static) &&
      std::ranges::count(image.measures, abi::AllocationRecord::Kind,
                         &ImageMeasure::kind) == 0) {
    builder.metadata().warnings.insert(
        "allocations were not measured: link the program dynamically");
    return;
  }
  if (!image.process.has(abi::Forked) &&
      std::ranges::count(image.measures, abi::AllocationRecord::Kind,
                         &ImageMeasure::kind) == 0)
    builder.metadata().warnings.insert(
        "no allocation was seen; an allocator in the executable itself, such "
        "as AddressSanitizer's, is measured only if it was compiled with "
        "Bough");

  const MetricId count = builder.metric(metrics::Allocations),
                 bytes = builder.metric(metrics::Allocated),
                 peak = builder.metric(metrics::Peak),
                 leaked = builder.metric(metrics::Leaked);
  uint64_t epoch = 0;
  forEach<abi::HeapRecord>(
      image, [&](const ImageMeasure &, const abi::HeapRecord &heap) {
        epoch = std::max(epoch, heap.epoch);
      });
  const auto callers = nameAddresses(image, symbolizer);
  forEach<abi::AllocationRecord>(
      image,
      [&](const ImageMeasure &measure, const abi::AllocationRecord &record) {
        const Value heldBytes = atLeastZero(record.heldBytes());
        if (!record.count && !heldBytes && !record.peakBytes)
          return;
        const ContextId context = tree.idOf(measure.position, measure.thread);
        const auto caller = callers.find(record.header.subject[1]);
        const bool isProgram =
            record.isPrograms() && (caller == callers.end() ||
                                    !isEmergencyPool(caller->second, record));
        addAtCall(image, measure, context, count, toValue(record.count),
                  builder);
        addAtCall(image, measure, context, bytes, toValue(record.bytes),
                  builder);
        builder.add(context, peak,
                    record.epoch == epoch ? atLeastZero(record.peakBytes)
                                          : heldBytes);
        builder.add(context, leaked, isProgram ? heldBytes : 0);
        const auto owner = side::HeldMemory::of(isProgram);
        side::attach(builder, context, side::HeldBlocks{owner},
                     atLeastZero(record.heldBlocks()));
        side::attach(builder, context, side::HeldBytes{owner}, heldBytes);
      });
}

} // namespace bough::recording
