// What Clang would do for a command line.
//
// Clang's driver has thousands of options, with aliases, defaults that depend
// on the distribution, and configuration files. So the wrapper does not read
// them. It runs the command with `-###`, which prints the jobs in place of
// running them, and there each setting has one spelling.

#ifndef BOUGH_TOOLS_CC_PLAN_H
#define BOUGH_TOOLS_CC_PLAN_H

#include "tools/bough-cc/Words.h"

namespace bough::cc {

/// The work of Clang's front end on the command's C and C++ sources.
struct Compilation {
  bool generatesCode = false;
  bool skipsPasses = false;
  bool printsPreprocessedSource = false;
  bool hasLineTables = false;
  bool emulatesThreadLocals = false;
  Words systemFolders, userFolders; ///< Where headers are looked for.
  Words prefixMaps;                 ///< Each is OLD=NEW, and the last wins.
  std::string folder;               ///< What relative paths are recorded under.
};

/// A link that makes a program or a library. A link with -r makes only an
/// object, and does not count.
struct Link {
  bool isShared = false;
  bool isStatic = false;
  bool hasLibc = false;
  bool limitsExports = false;
};

struct Plan {
  std::string target;    ///< A triple, such as x86_64-pc-linux-gnu.
  std::string toolchain; ///< Clang's version and folder, as it prints them.
  std::optional<Compilation> compilation;
  bool runsAssembler = false; ///< Clang's own, as a job apart.
  std::optional<Link> link;
};

/// A command that Clang refuses, or that only asks it a question, has a plan
/// with nothing to do.
Plan askDriver(Words command);

} // namespace bough::cc

#endif
