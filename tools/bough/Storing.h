#ifndef BOUGH_TOOLS_STORING_H
#define BOUGH_TOOLS_STORING_H

#include "Options.h"
#include "bough/Profile.h"

namespace bough::cli {

/// Adds --compression, whose `level` is for save().
void declareCompression(Options &options, int &level);

/// The `-o FILE` of a command that makes a stored profile.
class Destination {
public:
  void declare(Options &options);
  /// Throws if there is nowhere to write. Call it before the work is done.
  void check() const;
  /// Stores `profile`, and says so on standard error.
  void store(const Profile &profile) const;

private:
  std::string Path;
  int Compression = 0;
};

} // namespace bough::cli

#endif
