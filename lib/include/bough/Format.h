// What it takes to add a format. bough/IO.h has the functions that use it.

#ifndef BOUGH_FORMAT_H
#define BOUGH_FORMAT_H

#include "bough/Profile.h"
#include "bough/Source.h"

#include <iosfwd>

#pragma GCC visibility push(default)
namespace bough {

struct Reader {
  std::string name;
  /// Whether an input that begins with `head` is in this format. If no reader
  /// says so of the first 64 KiB, all are asked again with more.
  std::function<bool(std::string_view head)> recognize;
  /// Throws an Error for bad input. It need not name the file or the line.
  std::function<Profile(Source &)> read;
};

struct WriteOptions {
  /// For formats that hold one metric. None is the profile's default.
  MetricId metric;
};

struct Writer {
  std::string name;
  std::string extension; ///< With its dot.
  std::function<void(const Profile &, const WriteOptions &, std::ostream &)>
      write;
};

} // namespace bough
#pragma GCC visibility pop

#endif
