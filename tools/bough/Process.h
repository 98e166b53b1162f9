#ifndef BOUGH_TOOLS_PROCESS_H
#define BOUGH_TOOLS_PROCESS_H

#include "bough/Metadata.h"

#include <span>

namespace bough::cli {

/// A fresh folder, which is removed with its content unless it is kept.
class TemporaryFolder {
public:
  /// Stands for the random part of the name, which follows the prefix.
  static constexpr std::string_view Template = "XXXXXX";

  explicit TemporaryFolder(std::string_view prefix = "bough-");
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const std::string &path() const { return Path; }
  bool isEmpty() const;
  void keep() { Keep = true; }

private:
  std::string Path;
  bool Keep = false;
};

/// Runs a command on our own terminal, with `environment` added to ours, and
/// says when it ran and how it ended. Throws if it cannot be started.
///
/// From the first call on, we outlive the signals that ask a job to stop, so
/// that there is time to store a profile. The command gets them as usual.
Run runCommand(std::span<const std::string> command,
               const Properties &environment = {});

/// Whether such a signal has arrived.
bool wasInterrupted();

/// The status that a shell would report for `run`.
int shellStatus(const Run &run);

} // namespace bough::cli

#endif
