#ifndef BOUGH_TOOLS_MANUALPAGE_H
#define BOUGH_TOOLS_MANUALPAGE_H

#include "Options.h"

namespace bough::cli {

/// A command's page in section 1, in roff. In its details, an indented line is
/// an example and `quoted` text is bold.
std::string manualPage(const Usage &usage);

} // namespace bough::cli

#endif
