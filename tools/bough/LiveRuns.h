// Lets other commands read a run while `bough record` is still making it.
//
// A file in the user's folder would be left behind if `record` were killed, and
// the folder may be read-only. So `record` merely holds the folder of its
// recordings open, and the others find that among the open files in /proc.

#ifndef BOUGH_TOOLS_LIVERUNS_H
#define BOUGH_TOOLS_LIVERUNS_H

#include "Process.h"

#include <vector>

namespace bough::cli {

/// A folder for the recordings of one run.
class RecordingFolder : public TemporaryFolder {
public:
  RecordingFolder();
  ~RecordingFolder() { withdraw(); }

  /// From now on, and until withdraw(), findLiveRuns() finds it.
  void announce();
  void withdraw();

private:
  int Descriptor = -1;
};

/// The announced folders of the processes that share our working folder.
std::vector<std::string> findLiveRuns();

} // namespace bough::cli

#endif
