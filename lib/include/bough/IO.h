#ifndef BOUGH_IO_H
#define BOUGH_IO_H

#include "bough/Format.h"

#pragma GCC visibility push(default)
namespace bough {

/// The readers of the known formats, in the order in which they are asked. To
/// add a format, insert its reader into a copy.
const std::vector<Reader> &builtInReaders();
/// The writers of the known formats.
const std::vector<Writer> &builtInWriters();

/// Reads one input with the first reader that recognizes it. The result has at
/// least one run, and any Error names the input.
Profile read(Source &source,
             std::span<const Reader> readers = builtInReaders());

struct LoadOptions {
  /// If false, threads are summed, and memory does not grow with their number.
  bool keepThreads = true;
  /// How many inputs to read at once. Zero means one for each core.
  unsigned jobs = 0;
  std::span<const Reader> readers = builtInReaders();
  /// If true, the stacks of work that a program labelled with `bough_tag` begin
  /// with a placeholder, `[tag NAME]`, which filter() leaves in place. If
  /// false, the work of all tags is summed.
  bool keepTags = false;
};

/// Reads and sums the inputs at `paths`. A path is a file, a folder of files,
/// or "-" for standard input. Throws if an input cannot be read, or as merge()
/// does.
Profile load(std::span<const std::string> paths,
             const LoadOptions &options = {});
Profile load(const std::string &path, const LoadOptions &options = {});

/// Reads each input on its own, and hands it to `consume` with its path. All
/// the recordings of one run count as one input.
void loadEach(std::span<const std::string> paths,
              const std::function<void(const std::string &, Profile)> &consume,
              const LoadOptions &options = {});

/// Returns how many profiles loadEach() would read.
std::size_t countInputs(std::span<const std::string> paths);

/// Finds the newest stored profile or recorded run in any of `folders`, and
/// returns the paths to give to load(). The result is empty if there is none.
std::vector<std::string> findNewestRun(std::span<const std::string> folders);

/// Writes Bough's own format, which loses nothing.
void save(const Profile &profile, const std::string &path);
/// Like the above, at a level of zstd's compression from 1, the fastest, to 22.
/// Zero stands for the usual level, 3. Throws for any other level.
void save(const Profile &profile, const std::string &path, int compression);

/// Replaces a file with what `write` produces. If anything fails, or the
/// process is told to stop, the earlier file stays as it was and no other is
/// left behind. "-" is standard output.
void replaceFile(const std::string &path,
                 const std::function<void(std::ostream &)> &write);

} // namespace bough
#pragma GCC visibility pop

#endif
