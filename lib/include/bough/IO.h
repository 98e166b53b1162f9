#ifndef BOUGH_IO_H
#define BOUGH_IO_H

#include "bough/Profile.h"
#include "bough/Source.h"

#include <iosfwd>

namespace bough {

struct Reader {
  std::string name;
  /// Whether an input that begins with `head` is in this format.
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

/// The readers of the known formats, in the order in which they are asked. To
/// add a format, insert its reader into a copy.
const std::vector<Reader> &builtInReaders();
const std::vector<Writer> &builtInWriters();

/// Reads one input with the first reader that recognizes it. The result has at
/// least one run, and any Error names the input.
Profile read(Source &source,
             std::span<const Reader> readers = builtInReaders());

struct LoadOptions {
  /// Otherwise threads are summed, and memory does not grow with their number.
  bool keepThreads = true;
  /// How many inputs to read at once. Zero is one for each core.
  unsigned jobs = 0;
  std::span<const Reader> readers = builtInReaders();
};

/// Reads and sums files, folders of them, and "-" for standard input.
Profile load(std::span<const std::string> paths,
             const LoadOptions &options = {});
Profile load(const std::string &path, const LoadOptions &options = {});

/// Reads each file, and each run that left recordings, on its own.
void loadEach(std::span<const std::string> paths,
              const std::function<void(const std::string &, Profile)> &consume,
              const LoadOptions &options = {});

/// How many profiles loadEach() would read.
std::size_t countInputs(std::span<const std::string> paths);

/// The newest stored profile or recorded run in any of `folders`, as paths to
/// load(). Empty if there is none.
std::vector<std::string> findNewestRun(std::span<const std::string> folders);

/// Writes Bough's own format, which loses nothing.
void save(const Profile &profile, const std::string &path);

/// Replaces a file with what `write` produces. If anything fails the earlier
/// file stays as it was. "-" is standard output.
void replaceFile(const std::string &path,
                 const std::function<void(std::ostream &)> &write);

} // namespace bough

#endif
