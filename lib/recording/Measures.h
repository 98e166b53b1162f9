// Adds the measurements that are off by default, as metrics and side data.

#ifndef BOUGH_RECORDING_MEASURES_H
#define BOUGH_RECORDING_MEASURES_H

#include "abi/Measures.h"
#include "recording/SourceTree.h"
#include "symbolize/Symbolizer.h"

#include <cstring>

namespace bough::recording {

void addTimings(const Image &image, SourceTree &tree, Builder &builder);
void addAllocations(const Image &image, SourceTree &tree, Builder &builder);
void addWaits(const Image &image, SourceTree &tree, Symbolizer &symbolizer,
              Builder &builder);

/// What measuring has cost, by estimate.
struct Distortion {
  double nanos = 0, totalNanos = 0;
  uint64_t bytes = 0; ///< In the process that took the most.

  void add(const Image &image);
  void describe(Run &run) const;
};

/// Calls `visit(measure, record)` for the records of one type.
template <typename T, typename Visit>
void forEach(const Image &image, Visit visit) {
  for (const ImageMeasure &measure : image.measures) {
    if (measure.kind != T::Kind)
      continue;
    if (measure.bytes.size() < sizeof(T))
      throw Error("the recording is corrupt: a record is too short");
    T record;
    std::memcpy(&record, measure.bytes.data(), sizeof record);
    visit(measure, record);
  }
}

} // namespace bough::recording

#endif
