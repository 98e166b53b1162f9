// Most counts are exact whenever the program stops. This names those that are
// not, because of something that began and did not end.

#ifndef BOUGH_RECORDING_UNFINISHED_H
#define BOUGH_RECORDING_UNFINISHED_H

#include "recording/SourceTree.h"

namespace bough::recording {

class Unfinished {
public:
  void add(const Image &image, SourceTree &tree, const Builder &builder);
  void describe(std::set<std::string> &warnings) const;

private:
  /// The loops that had not yet stored what they counted in registers.
  std::set<std::string> loops;
  /// The contexts whose code a fault may have kept from running.
  std::set<std::string> interrupted;
  Value faults = 0;
};

} // namespace bough::recording

#endif
