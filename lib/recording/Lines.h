#ifndef BOUGH_RECORDING_LINES_H
#define BOUGH_RECORDING_LINES_H

#include "recording/Image.h"

#include <unordered_map>

namespace bough {
class Builder;
} // namespace bough

namespace bough::recording {

struct Context;
class SourceTree;

/// Turns the counts of stretches of code into those of lines.
class LineCounts {
public:
  /// Notes that the stretch with the frame `stretch` ran `count` times in
  /// `scope`.
  void add(Context &scope, uint32_t stretch, int64_t count);

  /// Adds the lines' counts to `builder`. In each context of a function, a line
  /// counts as having run as often as its most frequent stretch.
  void finish(const Image &image, SourceTree &tree, Builder &builder) const;

private:
  std::unordered_map<Context *, std::map<uint32_t, int64_t>> byScope;
};

/// Lists every line with code, whether or not it ran.
void addLineTable(const Image &image, Builder &builder);

} // namespace bough::recording

#endif
