#ifndef BOUGH_TOOLS_MEASURING_H
#define BOUGH_TOOLS_MEASURING_H

#include "Options.h"
#include "bough/Metadata.h"

namespace bough::cli {

/// The options `--with` and `--rate`, and what they ask of the program's
/// environment.
class Measuring {
public:
  void declare(Options &options);

  bool empty() const { return Names.empty() && !Rate; }
  bool timesWaits() const { return Names.contains("locks"); }
  /// What a run that records into `folder` needs.
  Properties environment(const std::string &folder) const;

private:
  std::set<std::string> Names;
  unsigned Rate = 0;
};

} // namespace bough::cli

#endif
