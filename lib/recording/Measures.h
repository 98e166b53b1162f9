// Adds the measurements that are off by default, as metrics and side data.

#ifndef BOUGH_RECORDING_MEASURES_H
#define BOUGH_RECORDING_MEASURES_H

#include "abi/Measures.h"
#include "recording/Horizon.h"
#include "recording/SourceTree.h"
#include "symbolize/Symbolizer.h"

#include <algorithm>
#include <cstring>

namespace bough::recording {

void addTimings(const Image &image, SourceTree &tree, Builder &builder);
void addAllocations(const Image &image, SourceTree &tree,
                    Symbolizer &symbolizer, Builder &builder);
void addWaits(const Image &image, Horizon horizon, SourceTree &tree,
              Symbolizer &symbolizer, Builder &builder);

/// Adds a value that a library has reported to the context of the call, and to
/// its line.
void addAtCall(const Image &image, const ImageMeasure &measure,
               ContextId context, MetricId metric, Value value,
               Builder &builder);

/// Says of each table that was full which it is, and how to enlarge it.
void warnOfOverflows(const Image &image, std::set<std::string> &warnings);

/// The symbol at an address that the runtime has found in a module.
struct NamedAddress {
  const ImageModule *module;
  std::string symbol; ///< Empty if the module has none there.
  uint64_t offset;    ///< From the symbol.
};
std::map<uint64_t, NamedAddress> nameAddresses(const Image &image,
                                               Symbolizer &symbolizer);

/// An estimate of the time and memory that measuring itself has taken.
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
    if (measure.bytes.size() < abi::LeastBytes<T>)
      throw Error("the recording is corrupt: a record is too short");
    T record{};
    std::memcpy(&record, measure.bytes.data(),
                std::min(measure.bytes.size(), sizeof record));
    visit(measure, record);
  }
}

} // namespace bough::recording

#endif
