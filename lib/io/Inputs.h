// What the tools need, beyond bough/IO.h, to load their inputs.

#ifndef BOUGH_IO_INPUTS_H
#define BOUGH_IO_INPUTS_H

#include "bough/IO.h"

namespace bough {

/// Returns the inputs that loadEach() would read, each as the paths to give to
/// load(). An input is one file, or all the recordings or Callgrind files of
/// one run. Throws for a folder that holds no input.
std::vector<std::vector<std::string>>
findInputs(std::span<const std::string> paths);

/// Returns the built-in readers, except that those of Perun's raw traces take
/// the names of functions from the file at `path`. If `path` is empty, they
/// look for that file beside each trace, as usual.
std::vector<Reader> readersWithTraceMetadata(const std::string &path);

} // namespace bough

#endif
