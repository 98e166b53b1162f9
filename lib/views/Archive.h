// Stored profiles, put in the order of their commits.

#ifndef BOUGH_VIEWS_ARCHIVE_H
#define BOUGH_VIEWS_ARCHIVE_H

#include "bough/views/History.h"

namespace bough::views {

/// Revisions that can be compared, the oldest first.
using Series = std::vector<Revision>;

/// Surveys the profiles among `paths` that have `parameters`, and leaves out
/// with a warning those that did not reach their end. If some commit was
/// measured with several workloads, there is a series for each.
///
/// The order is that of git if the working folder's repository knows every
/// commit. Otherwise it is that of the commits' times, of their ancestry as far
/// as the profiles tell it, and of the runs' times.
std::vector<Series> surveyArchive(std::span<const std::string> paths,
                                  const Properties &parameters,
                                  std::vector<std::string> &warnings);

/// The inputs of a revision, as repeats of one run.
Profile readRepeats(const Revision &revision, bool keepTags = false);

} // namespace bough::views

#endif
