// Stored profiles, put in the order of their commits.

#ifndef BOUGH_TOOLS_ARCHIVE_H
#define BOUGH_TOOLS_ARCHIVE_H

#include "io/Files.h"

namespace bough::cli {

/// The profiles of one workload at one commit.
struct Measurement {
  std::string commit; ///< Empty for a file that names none.
  bool modified = false;
  std::string committed, parent, subject;
  /// The command without the program's folder, which may name the build.
  std::vector<std::string> command;
  Properties parameters;
  std::int64_t startNanos = 0;
  std::vector<Files> inputs;

  /// "1a2b3c4d", with a "+" if it was modified; or else the name of the file.
  std::string label() const;
  /// "app big.json (n=10)"
  std::string workload() const;
  /// The inputs as repeats of one run.
  Profile read() const;
};

/// Measurements that can be compared, the oldest first.
using Series = std::vector<Measurement>;

/// Surveys the profiles among `paths` that have `parameters`, and leaves out
/// with a warning those that did not reach their end. If some commit was
/// measured with several workloads, there is a series for each.
///
/// The order is that of git if the working folder's repository knows every
/// commit. Otherwise it is that of the commits' times, of their ancestry as far
/// as the profiles tell it, and of the runs' times.
std::vector<Series> surveyArchive(std::span<const std::string> paths,
                                  const Properties &parameters);

} // namespace bough::cli

#endif
