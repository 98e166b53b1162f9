#ifndef BOUGH_IO_H
#define BOUGH_IO_H

#include "bough/Format.h"

#pragma GCC visibility push(default)
namespace bough {

/// The readers of the known formats, in the order in which they are asked. To
/// add a format, insert its reader into a copy.
const std::vector<Reader> &builtInReaders();
const std::vector<Writer> &builtInWriters();

/// The built-in readers, except that those of Perun's raw traces take the names
/// of functions from `path`. If that is empty they look beside each trace.
std::vector<Reader> readersWithTraceMetadata(const std::string &path);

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
  /// Otherwise tags are summed, as by sumTags().
  bool keepTags = false;
};

/// Reads and sums files, folders of them, and "-" for standard input.
Profile load(std::span<const std::string> paths,
             const LoadOptions &options = {});
Profile load(const std::string &path, const LoadOptions &options = {});

/// Reads each file, and each run that left recordings, on its own.
void loadEach(std::span<const std::string> paths,
              const std::function<void(const std::string &, Profile)> &consume,
              const LoadOptions &options = {});

/// The inputs that loadEach() would read, each as the paths to load(): one
/// file, or the recordings or Callgrind's files of one run. Throws for a folder
/// that holds none.
std::vector<std::vector<std::string>>
findInputs(std::span<const std::string> paths);

/// How many profiles loadEach() would read.
std::size_t countInputs(std::span<const std::string> paths);

/// The newest stored profile or recorded run in any of `folders`, as paths to
/// load(). Empty if there is none.
std::vector<std::string> findNewestRun(std::span<const std::string> folders);

/// Writes Bough's own format, which loses nothing.
void save(const Profile &profile, const std::string &path);
/// The same at a level of zstd's, from 1, the fastest, to 22. Zero is the usual
/// one, 3. Throws for any other.
void save(const Profile &profile, const std::string &path, int compression);

/// Replaces a file with what `write` produces. If anything fails, or the
/// process is told to stop, the earlier file stays as it was and no other is
/// left behind. "-" is standard output.
void replaceFile(const std::string &path,
                 const std::function<void(std::ostream &)> &write);

} // namespace bough
#pragma GCC visibility pop

#endif
