// Runs other programs. Both functions look for the program on the PATH, and
// throw `std::runtime_error` if it cannot be started.

#ifndef BOUGH_TOOLS_CC_PROCESS_H
#define BOUGH_TOOLS_CC_PROCESS_H

#include "tools/bough-cc/Words.h"

namespace bough::cc {

/// Returns what the command prints, on either stream. It gets no input.
std::string outputOf(Words command);

/// Replaces this process with the command.
[[noreturn]] void become(Words command);

} // namespace bough::cc

#endif
