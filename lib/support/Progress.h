#ifndef BOUGH_SUPPORT_PROGRESS_H
#define BOUGH_SUPPORT_PROGRESS_H

#include <cstdint>
#include <memory>
#include <string>

namespace bough {

/// Follows the reading of one file, and is destroyed when that is closed.
class Progress {
public:
  virtual ~Progress() = default;
  virtual void advance(std::size_t bytes) = 0;

  /// If a program sets this before it reads, Source::open() calls it for each
  /// file. `size` is zero if it is not known. The result may be null.
  static inline std::unique_ptr<Progress> (*follow)(const std::string &name,
                                                    std::uint64_t size);
};

} // namespace bough

#endif
