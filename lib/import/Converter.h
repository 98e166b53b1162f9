#ifndef BOUGH_IMPORT_CONVERTER_H
#define BOUGH_IMPORT_CONVERTER_H

#include "bough/Profile.h"
#include "bough/Source.h"

namespace bough {

/// Offers a source as a file that another program can seek in.
class SeekableFile {
public:
  SeekableFile() = default;
  SeekableFile(const SeekableFile &) = delete;
  ~SeekableFile();

  /// Returns a path that ends in `extension`. It is that of the source's own
  /// file if possible. Otherwise, as for a pipe or a compressed file, the
  /// source is consumed into a temporary copy, which lasts as long as this
  /// object.
  std::string pathFor(Source &source, const std::string &extension);

private:
  std::string Copy;
};

/// A program that prints a binary format as text.
struct Converter {
  /// The path of the input follows as the last argument.
  std::vector<std::string> command;
  std::string extension; ///< What that path has to end in.
  std::string package;   ///< The Debian package that has the program.
  /// If this is set, the program reads this path rather than the source.
  std::string path;
};

/// Runs `converter` on `source`, and lets `consume` read its output as it
/// comes. If the program is missing, the Error says how to install it. If it
/// fails, the Error quotes its message.
void convert(Source &source, const Converter &converter,
             const std::function<void(Source &)> &consume);

/// Like convert(), for output that is a profile. Lines that `read` skips are
/// reported in a warning.
Profile readConverted(Source &source, const Converter &converter,
                      const std::function<Profile(Source &)> &read);

} // namespace bough

#endif
