#ifndef BOUGH_PASS_MODE_H
#define BOUGH_PASS_MODE_H

#include "abi/Descriptor.h"

namespace bough {

/// What `--bough-mode` asks for.
abi::Mode mode();

} // namespace bough

#endif
