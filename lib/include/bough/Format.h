// What it takes to add a format. bough/IO.h has the functions that use it.

#ifndef BOUGH_FORMAT_H
#define BOUGH_FORMAT_H

#include "bough/Profile.h"
#include "bough/Source.h"

#include <iosfwd>

#pragma GCC visibility push(default)
namespace bough {

/// An input format.
struct Reader {
  std::string name;
  /// Says whether an input that begins with `head` is in this format. Readers
  /// are first shown 64 KiB. If none of them recognizes that, all are asked
  /// again with more.
  std::function<bool(std::string_view head)> recognize;
  /// Reads the whole input, and throws an Error if it is bad. The message need
  /// not name the file or the line, as read() adds those.
  std::function<Profile(Source &)> read;
};

struct WriteOptions {
  /// The metric to write, for formats that hold only one. If it is none, the
  /// profile's default is written.
  MetricId metric;
};

/// An output format.
struct Writer {
  std::string name;
  std::string extension; ///< With its dot.
  std::function<void(const Profile &, const WriteOptions &, std::ostream &)>
      write;
};

} // namespace bough
#pragma GCC visibility pop

#endif
