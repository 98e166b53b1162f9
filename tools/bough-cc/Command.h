// Turns a command for the wrapper into one for Clang.

#ifndef BOUGH_TOOLS_CC_COMMAND_H
#define BOUGH_TOOLS_CC_COMMAND_H

#include "tools/bough-cc/Options.h"

namespace bough::cc {

/// The Clang that the wrappers run.
std::string clang();

/// Returns the whole command. `wrapper` is the name that the wrapper was called
/// by. What cannot be instrumented is built plain, with a warning.
Words clangCommand(std::string_view wrapper, const Options &options);

} // namespace bough::cc

#endif
