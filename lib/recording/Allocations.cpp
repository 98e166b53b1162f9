#include "recording/Measures.h"
#include "sidedata/Memory.h"

#include <algorithm>

namespace bough::recording {

void addAllocations(const Image &image, SourceTree &tree, Builder &builder) {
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
        "as "
        "AddressSanitizer's, is measured only if it was compiled with Bough");

  const MetricId count = builder.metric(metrics::Allocations),
                 bytes = builder.metric(metrics::Allocated),
                 peak = builder.metric(metrics::Peak),
                 leaked = builder.metric(metrics::Leaked);
  uint64_t epoch = 0;
  forEach<abi::HeapRecord>(
      image, [&](const ImageMeasure &, const abi::HeapRecord &heap) {
        epoch = std::max(epoch, heap.epoch);
      });
  forEach<abi::AllocationRecord>(
      image,
      [&](const ImageMeasure &measure, const abi::AllocationRecord &record) {
        if (!record.count)
          return;
        const ContextId context = tree.idOf(measure.position, measure.thread);
        const bool isProgram = record.header.subject[0] ==
                               static_cast<uint64_t>(abi::Allocator::Program);
        builder.add(context, count, toValue(record.count));
        builder.add(context, bytes, toValue(record.bytes));
        builder.add(context, peak,
                    toValue(record.epoch == epoch ? record.peakBytes
                                                  : record.liveBytes));
        builder.add(context, leaked, isProgram ? toValue(record.liveBytes) : 0);
        const auto owner = side::HeldMemory::of(isProgram);
        side::attach(builder, context, side::HeldBlocks{owner},
                     toValue(record.liveBlocks));
        side::attach(builder, context, side::HeldBytes{owner},
                     toValue(record.liveBytes));
      });
}

} // namespace bough::recording
