// Finds the CPU time that `cost` does not stand for: that in calls which have
// no price, and that in the kernel.

#ifndef BOUGH_RECORDING_UNSEEN_H
#define BOUGH_RECORDING_UNSEEN_H

#include "bough/Metadata.h"
#include "recording/Image.h"
#include "symbolize/Symbolizer.h"

namespace bough::recording {

class Unseen {
public:
  void addTotal(const Image &image);

  /// Takes a sample that fell outside instrumented code.
  void add(const Image &image, const ImageSample &sample,
           Symbolizer &symbolizer);

  /// Sets the properties "unseen" and "unseen share".
  void describe(Run &run) const;

private:
  std::map<std::string, double> nanosByName;
  double totalNanos = 0;
};

} // namespace bough::recording

#endif
