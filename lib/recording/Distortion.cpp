#include "recording/Measures.h"

#include "support/Quantities.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::recording {

/// Only the timed probes are calibrated in the run. The other prices are
/// round figures for a present server, so the sum is a guide to the order of
/// magnitude.
void Distortion::add(const Image &image) {
  constexpr double CallNanos = 2, LineNanos = 0.1, BlockNanos = 2000,
                   SampleNanos = 5000;
  constexpr double AllocationNanos = 40, WaitNanos = 500;

  for (const ImageBlock &block : image.blocks) {
    const ImageFunction &function = image.functions[block.function];
    nanos += BlockNanos;
    for (const abi::Term &term : function.terms)
      if (term.node == function.ownNode && term.count == abi::Count::Calls)
        nanos += CallNanos * double(image.counter(block, term.counter));
    for (uint32_t index = 0;
         function.mode == abi::Mode::Lines && index < function.counterCount;
         ++index)
      nanos += LineNanos * double(image.counter(block, index));
  }
  for (const ImageSample &sample : image.samples)
    nanos += SampleNanos * sample.count;
  const double probeNanos =
      std::atof(image.process.property("probe-picoseconds").c_str()) / 1000;
  forEach<abi::TimingRecord>(
      image, [&](const ImageMeasure &, const abi::TimingRecord &timing) {
        nanos += 2 * probeNanos * double(timing.calls);
      });
  forEach<abi::AllocationRecord>(
      image, [&](const ImageMeasure &, const abi::AllocationRecord &record) {
        nanos += AllocationNanos * double(record.count);
      });
  forEach<abi::WaitRecord>(
      image, [&](const ImageMeasure &, const abi::WaitRecord &record) {
        nanos += WaitNanos * double(record.count);
      });

  double threadNanos = 0;
  for (const abi::ThreadRecord &thread : image.threads)
    threadNanos += double(thread.cpuNanos);
  totalNanos += std::max(threadNanos, double(image.process.header.cpuNanos));
  bytes = std::max({bytes, image.process.header.memoryBytes,
                    image.process.header.usedBytes});
}

void Distortion::describe(Run &run) const {
  const double share =
      totalNanos > 0 && nanos > 0 ? std::min(nanos / totalNanos, 0.99) : 0;
  run.properties["distortion"] =
      fmt::format("an estimated {:.0f}% of the CPU time, and {} of memory",
                  100 * share, formatBytes(toValue(bytes)));
}

} // namespace bough::recording
