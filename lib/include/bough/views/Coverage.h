#ifndef BOUGH_VIEWS_COVERAGE_H
#define BOUGH_VIEWS_COVERAGE_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Coverage : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  struct Function {
    std::string name; ///< Mangled.
    std::uint32_t line = 0;
    Value calls = 0;
  };

  struct File {
    std::string path;
    /// Sorted by line.
    std::vector<Function> functions;
    /// How often each line with code ran.
    std::map<std::uint32_t, Value> lines;

    std::size_t functionsRun() const;
    std::size_t linesRun() const;
  };

  /// Sorted by path.
  std::vector<File> files;
};

/// Which functions and lines ran, and which never did? It covers all that was
/// built in the lines mode and loaded. What ran but has lost its count to a
/// filter or to pruning is left out, with a warning. System frames are shown by
/// default, but their files are listed only with `systemHeaders`.
Coverage coverage(const Profile &profile, const Selection &selection = {},
                  bool systemHeaders = false);

/// Writes the tracefile that `genhtml` reads.
void writeLcov(std::ostream &out, const Coverage &view);

void writeJson(std::ostream &out, const Coverage &view);

} // namespace bough::views
#pragma GCC visibility pop

#endif
