// Turns the counters of functions built in the cost mode into the metric
// `cost`, by the tables that abi/Cost.h describes.

#ifndef BOUGH_RECORDING_COST_H
#define BOUGH_RECORDING_COST_H

#include "recording/CallSites.h"

#include <set>

namespace bough::recording {

class CostReader {
public:
  /// Call this before the samples are added, since they add contexts that may
  /// not have run.
  void add(const Image &image, SourceTree &tree, CallSites &sites,
           Builder &builder);

  /// Says how the code was built, and warns if some of it has no cost.
  void describe(Run &run, std::set<std::string> &warnings) const;

  bool foundAny() const { return !compilers.empty(); }

private:
  void noteBuild(const Image &image, const ImageFunction &function);

  std::set<std::string> compilers, flags, filesWithoutCost;
};

} // namespace bough::recording

#endif
