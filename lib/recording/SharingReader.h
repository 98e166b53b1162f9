#ifndef BOUGH_RECORDING_SHARINGREADER_H
#define BOUGH_RECORDING_SHARINGREADER_H

#include "recording/SourceTree.h"

namespace bough::recording {

/// Reads what the sharing mode recorded in the process images of one run.
class SharingReader {
public:
  void add(const Image &image, SourceTree &tree, Builder &builder);
  /// Says how complete the result is, if any image was in the sharing mode.
  void describe(Run &run, std::set<std::string> &warnings) const;

private:
  uint64_t threads = 0, threadsLeftOut = 0, memoryBytes = 0;
  double bytes = 0, variance = 0, missingBytes = 0;
  bool overflowed = false, trafficLost = false;
};

} // namespace bough::recording

#endif
