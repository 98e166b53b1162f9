#ifndef BOUGH_TOOLS_ENGINE_H
#define BOUGH_TOOLS_ENGINE_H

#include "Options.h"
#include "bough/Profile.h"

namespace bough::cli {

/// What measures a program for `bough record`: Bough's own instrumentation or,
/// for a program that cannot be rebuilt, perf or callgrind.
class Engine {
public:
  void declare(Options &options);

  bool isExternal() const { return Name != "bough"; }

  /// Throws, with the remedy, if `program` cannot be measured as was asked.
  void check(const std::string &program) const;

  /// Runs `command` under the external tool, which writes into `folder`.
  Run run(std::span<const std::string> command,
          const std::string &folder) const;

  /// Reads what it wrote.
  Profile collect(const std::string &folder, const Run &run) const;

private:
  std::vector<std::string> toolCommand(const std::string &folder) const;

  std::string Name = "bough";
  std::vector<std::string> ToolOptions;
  bool WholeSystem = false;
};

} // namespace bough::cli

#endif
