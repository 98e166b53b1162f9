// Takes Bough's own options out of a compiler's command line. What the rest
// means is for Clang's driver to say; see Plan.h.

#ifndef BOUGH_TOOLS_CC_OPTIONS_H
#define BOUGH_TOOLS_CC_OPTIONS_H

#include "tools/bough-cc/Words.h"

namespace bough::cc {

struct Options {
  std::string mode = "contexts";
  bool help = false;
  Words ignoreLists, onlyLists;

  /// What goes on to Clang: everything but Bough's own options.
  Words arguments;
  /// The same, with every response file opened.
  Words spelt;
};

/// Looks into response files too. Throws `std::runtime_error` for a wrong
/// option.
Options readOptions(const Words &commandLine);

} // namespace bough::cc

#endif
