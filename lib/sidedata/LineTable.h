// The functions and lines that have code, whether or not they ran. All of this
// is on Root.
//
// A function or line that has no count has never run, unless a transform has
// taken its count away. A transform that does so therefore leaves a note, as an
// UncountedFunction or as UncountedLines.

#ifndef BOUGH_SIDEDATA_LINETABLE_H
#define BOUGH_SIDEDATA_LINETABLE_H

#include "sidedata/Codec.h"

namespace bough::side {

void noteUncounted(const Profile &source, const Column<ContextId, Fate> &fates,
                   Builder &target);

/// A function, and each of its lines that has code.
struct FunctionLines {
  static constexpr Kind Rules{
      .name = "bough.lines", .subtract = keepLater, .amend = noteUncounted};
  struct Line {
    std::string file; ///< Empty if it is the function's.
    std::uint32_t line = 0;
    auto fields() { return std::tie(file, line); }
  };

  std::string name;
  std::string origin; ///< "system" for a system header, and otherwise empty.
  std::string file;
  std::uint32_t line = 0;
  std::vector<Line> lines;
  auto fields() { return std::tie(name, origin, file, line, lines); }

  const std::string &fileOf(const Line &it) const {
    return it.file.empty() ? file : it.file;
  }
};

/// A function that has more calls than the profile shows.
struct UncountedFunction {
  static constexpr Kind Rules{.name = "bough.uncounted-function",
                              .subtract = keepLater};
  std::string name, file;
  /// If true, the function was hidden or pruned somewhere, so calls are missing
  /// although their work is still there. If false, all the missing calls lie in
  /// stacks that a filter has dropped.
  bool hidden = false;
  auto fields() { return std::tie(name, file, hidden); }
};

/// Lines of one file that ran in stacks which a filter has dropped.
struct UncountedLines {
  static constexpr Kind Rules{.name = "bough.uncounted-lines",
                              .subtract = keepLater};
  std::string file;
  std::vector<std::uint32_t> lines;
  auto fields() { return std::tie(file, lines); }
};

/// Tells a count that may be shown from one that a transform has spoilt.
class Uncounted {
public:
  explicit Uncounted(const Profile &profile);

  bool empty() const { return Functions.empty() && Lines.empty(); }
  /// Whether the function was hidden or pruned anywhere.
  bool isHidden(const FunctionLines &function) const;
  /// Whether it would mislead to show `calls`, the profile's count for the
  /// function.
  bool hasFunction(const FunctionLines &function, Value calls) const;
  /// Whether a line ran, although the profile may have no count for it.
  bool hasLine(const std::string &file, std::uint32_t line) const {
    return Lines.contains({file, line});
  }

private:
  /// By name and file: whether it was hidden.
  std::map<std::pair<std::string, std::string>, bool> Functions;
  std::set<std::pair<std::string, std::uint32_t>> Lines;
};

} // namespace bough::side

#endif
