// Folded stacks: `root;...;leaf COUNT`, one a line. flamegraph.pl defines them:
// https://github.com/brendangregg/FlameGraph
//
// Nothing says what the count measures, so it becomes the metric `samples`.
// Suffixes such as `_[k]` stay part of the name. Comments are ignored. The
// names that Bough writes for loops and placeholders become such frames again.

#include "import/DecimalCounts.h"
#include "import/Json.h"
#include "import/Readers.h"
#include "model/Checked.h"
#include "model/Placeholders.h"
#include "support/Text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fmt/format.h>
#include <optional>

namespace bough {
namespace {

struct Line {
  std::string_view stack;
  Value count = 0;
  double fraction = 0;
  bool overflows = false;
};

/// Frames may hold blanks, so the count is what follows the last one.
std::optional<Line> parseLine(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && !isBlank(text[start - 1]))
    --start;
  Line line{.stack = trim(text.substr(0, start))};
  if (line.stack.empty())
    return std::nullopt;

  const char *first = text.data() + start, *last = text.data() + text.size();
  auto whole = std::from_chars(first, last, line.count);
  line.overflows = whole.ec == std::errc::result_out_of_range;
  if (whole.ptr == last)
    return first == last ? std::nullopt : std::optional(line);

  Real real = 0;
  auto [end, error] = std::from_chars(first, last, real);
  if (end != last || std::isalpha(static_cast<unsigned char>(last[-1])))
    return std::nullopt; // `inf` and `nan` are names.
  line.overflows = error != std::errc() || !(std::abs(real) < 0x1p63L);
  if (!line.overflows) {
    line.count = static_cast<Value>(real);
    line.fraction = static_cast<double>(real - std::trunc(real));
  }
  return line;
}

/// `# interval: 100` looks like a stack, and a name may begin with `#`.
bool isCommentOrBlank(std::string_view line) {
  if (!line.starts_with('#'))
    return line.empty() || line.starts_with("// ");
  return line.starts_with("# ") || line.find(';') == std::string_view::npos ||
         !parseLine(line);
}

/// Judges whether some lines are folded stacks. Many a log or table has lines
/// that end in a number, so unless stacks nest, nearly all have to.
class Census {
public:
  void addOther() { ++Others; }
  void addStack(std::string_view stack) {
    ++Stacks;
    Nested += stack.find(';') != std::string_view::npos;
  }

  std::size_t stacks() const { return Stacks; }
  std::size_t lines() const { return Stacks + Others; }
  bool isConvincing() const {
    if (Stacks > 0 && 4 * Nested >= Stacks)
      return Others <= Stacks;
    return Others < Stacks && Others <= 1 + Stacks / 10;
  }

private:
  std::size_t Stacks = 0, Nested = 0, Others = 0;
};

std::size_t commonPrefixLength(std::string_view a, std::string_view b) {
  constexpr std::size_t block = 16;
  std::size_t limit = std::min(a.size(), b.size()), length = 0;
  while (length + block <= limit &&
         std::memcmp(a.data() + length, b.data() + length, block) == 0)
    length += block;
  while (length < limit && a[length] == b[length])
    ++length;
  return length;
}

class FoldedReader {
public:
  explicit FoldedReader(Source &source) : Input(source) {}

  Profile read() && {
    for (std::string_view text; Input.readLine(text);) {
      if (isCommentOrBlank(trim(text)))
        continue;
      if (std::optional<Line> line = parseLine(text)) {
        add(*line);
      } else {
        Input.skipLine();
        Lines.addOther();
      }
    }
    if (!Lines.isConvincing())
      throw Error(fmt::format(
          "{}: this begins like folded stacks, but only {} of {} are a stack "
          "and a count",
          Input.name(), grouped(Lines.stacks()),
          counted(Lines.lines(), "line")));
    std::size_t single = Lines.stacks() - WithTwoCounts;
    if (single == 0)
      throw Error(fmt::format(
          "{}: every line ends in two counts, as in a differential file of "
          "difffolded.pl; give `bough diff` the two files that it was made of",
          Input.name()));
    if (single < WithTwoCounts && single <= 1 + WithTwoCounts / 10)
      warn(Output, Input,
           fmt::format("{} of {} end in two counts, as in a differential file "
                       "of difffolded.pl; the first was read as part of a name",
                       grouped(WithTwoCounts),
                       counted(Lines.stacks(), "line")));
    Counts.addTo(Output, Input);
    return std::move(Output).finish();
  }

private:
  /// A frame of the line before.
  struct Step {
    std::size_t end; ///< Where its name ends in the line.
    ContextId context;
    FrameId function; ///< The innermost function so far.
  };

  void add(const Line &line) {
    if (line.overflows)
      throw Error("the count does not fit in 64 bits");
    Counts.add(contextOf(line.stack), line.count, line.fraction);
    WithTwoCounts += isDigit(line.stack.back()) && parseLine(line.stack);
    Lines.addStack(line.stack);
  }

  /// Most files are sorted, so a line shares nearly all its frames with the
  /// one before, and only the others are looked up.
  ContextId contextOf(std::string_view stack) {
    std::size_t shared = commonPrefixLength(stack, Previous);
    auto holds = [&](std::size_t end) {
      return end <= shared && (end == stack.size() || stack[end] == ';');
    };
    while (!Path.empty() && !holds(Path.back().end))
      Path.pop_back();
    Previous.replace(shared, std::string::npos, stack.substr(shared));

    Step step = Path.empty() ? Step{0, Root, {}} : Path.back();
    for (std::size_t start = step.end; start < stack.size();
         start = step.end + 1) {
      step.end = std::min(stack.find(';', start), stack.size());
      std::string_view name = trim(stack.substr(start, step.end - start));
      if (name.empty())
        continue;
      if (Path.size() == limits::Depth)
        throwTooDeep();
      FrameId frame = loopNamed(Output, name, step.function);
      if (!frame)
        frame = step.function = isPlaceholderName(name)
                                    ? Output.placeholder(name)
                                    : Output.function(name);
      step.context = Output.child(step.context, frame);
      Path.push_back(step);
    }
    return step.context;
  }

  Source &Input;
  Builder Output;
  DecimalCounts Counts;
  Census Lines;
  std::string Previous;
  std::vector<Step> Path;
  std::size_t WithTwoCounts = 0;
};

} // namespace

bool isFolded(std::string_view head) {
  if (beginsLikeJson(head))
    return false;
  char lineEnd = head.find('\n') == std::string_view::npos ? '\r' : '\n';
  Census lines;
  while (!head.empty()) {
    std::string_view line = trim(takeUntil(head, lineEnd));
    if (isCommentOrBlank(line))
      continue;
    if (parseLine(line))
      lines.addStack(line);
    else
      lines.addOther();
  }
  return lines.isConvincing();
}

Profile readFolded(Source &source) { return FoldedReader(source).read(); }

} // namespace bough
