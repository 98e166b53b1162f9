#ifndef BOUGH_IMPORT_CONVERTER_H
#define BOUGH_IMPORT_CONVERTER_H

#include "bough/Profile.h"
#include "bough/Source.h"

namespace bough {

/// A program that prints a binary format as text.
struct Converter {
  /// The path of the input follows as the last argument.
  std::vector<std::string> command;
  std::string extension; ///< What that path has to end in.
  std::string package;   ///< The Debian package that has the program.
  /// What to give the program in place of the source, if anything.
  std::string path;
};

/// Reads what `converter` prints for `source`, as it comes. Throws with the
/// remedy if the program is missing, and with its own words if it fails.
Profile readConverted(Source &source, const Converter &converter,
                      const std::function<Profile(Source &)> &read);

} // namespace bough

#endif
