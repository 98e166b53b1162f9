#include "Storing.h"

#include "Reading.h"
#include "bough/IO.h"
#include "support/Text.h"

#include <iostream>
#include <unistd.h>

namespace bough::cli {

void declareCompression(Options &options, int &level) {
  options.each(
      "--compression", "LEVEL",
      [&level](const std::string &value) {
        level = checkCompression(parseCount(value));
      },
      "From 1, the fastest, to 22, the smallest. Default: 3");
}

void Destination::declare(Options &options) {
  options.text("-o,--output", "FILE", Path,
               "Where to store the result; - is standard output");
  declareCompression(options, Compression);
}

void Destination::check() const {
  if (Path.empty() || (Path == "-" && isatty(STDOUT_FILENO)))
    throw Error("name a file for the result with -o");
}

void Destination::store(const Profile &profile) const {
  save(profile, Path, Compression);
  if (Path != "-")
    std::cerr << printable(Path) << ": "
              << counted(profile.size() - 1,
                         profile.hasContexts() ? "context" : "function")
              << " from " << describeRuns(profile.metadata()) << '\n';
}

} // namespace bough::cli
