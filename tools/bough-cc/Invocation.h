// Reads a compiler's command line as far as Bough has to know it.

#ifndef BOUGH_TOOLS_CC_INVOCATION_H
#define BOUGH_TOOLS_CC_INVOCATION_H

#include <span>
#include <string>
#include <vector>

namespace bough::cc {

struct Invocation {
  /// What goes on to Clang: everything but Bough's own options.
  std::vector<std::string> arguments;

  std::string mode = "contexts";
  bool help = false;
  std::vector<std::string> ignoreLists, onlyLists;
  std::vector<std::string> systemFolders;
  /// Those that shape the code but leave no trace that the pass could read.
  std::vector<std::string> codeOptions;

  bool hasInput = false;        ///< Other than a header to precompile.
  bool stopsBeforeLink = false; ///< Or links only in part, as with -r.
  bool isStatic = false;
  bool isShared = false;
  bool namesExecutableModel = false;
  bool limitsExports = false;
  bool omitsDefaultLibraries = false;
  bool namesLibc = false;
  bool dropsLineTables = false;

  bool links() const { return hasInput && !stopsBeforeLink; }
  /// Whether what is compiled without -fPIC is sure to go into an executable.
  bool isForExecutable() const {
    return !isShared && !limitsExports && (links() || namesExecutableModel);
  }
};

/// Looks into response files too. Throws `std::runtime_error` for a wrong
/// option.
Invocation parse(std::span<char *const> arguments);

} // namespace bough::cc

#endif
