// Folded stacks: `root;...;leaf COUNT`, one a line. flamegraph.pl defines them:
// https://github.com/brendangregg/FlameGraph
//
// Nothing says what the count measures, so it becomes the metric `samples`.
// Suffixes such as `_[k]` stay part of the name. Comments are ignored. The
// names that Bough writes for loops and placeholders become such frames again.

#include "import/Importing.h"
#include "import/Readers.h"
#include "model/Checked.h"
#include "model/Placeholders.h"
#include "support/Text.h"

#include <algorithm>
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

bool isCommentOrBlank(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("// ");
}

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
  if (whole.ptr == first)
    return std::nullopt;
  if (whole.ptr == last ||
      (*whole.ptr == '.' &&
       std::all_of(whole.ptr + 1, last, [](char c) { return c == '0'; })))
    return line;

  double real = 0;
  if (std::from_chars(first, last, real).ptr != last)
    return std::nullopt;
  line.overflows = !(std::abs(real) < 0x1p63);
  if (!line.overflows) {
    line.count = static_cast<Value>(real);
    line.fraction = real - std::trunc(real);
  }
  return line;
}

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
      if (std::optional<Line> line = parseLine(text))
        add(*line);
      else
        Input.skipLine();
    }
    if (Stacks == 0)
      throw Error("no line is a stack followed by a count");
    if (Stacks > 1 && AllHaveTwoCounts)
      warn(Output, Input,
           "every line ends in two numbers, as in a differential file; the "
           "first was read as part of a name");
    addFractions();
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
    ContextId context = contextOf(line.stack);
    Output.add(context, Samples, line.count);
    if (line.fraction != 0)
      Fractions[context] += line.fraction;
    AllHaveTwoCounts = AllHaveTwoCounts && parseLine(line.stack);
    ++Stacks;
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

  void addFractions() {
    Rounder round;
    for (auto [context, fraction] : Fractions)
      Output.add(context, Samples, round(fraction));
    if (!Fractions.empty())
      warn(Output, Input, "counts with a fraction were rounded");
  }

  Source &Input;
  Builder Output;
  MetricId Samples = Output.metric(metrics::Samples);
  std::string Previous;
  std::vector<Step> Path;
  std::map<ContextId, double> Fractions;
  std::size_t Stacks = 0;
  bool AllHaveTwoCounts = true;
};

bool startsLikeJson(std::string_view head) {
  head.remove_prefix(std::min(head.size(), head.find_first_not_of(" \t\r\n")));
  std::size_t second = head.find_first_not_of(" \t\r\n", 1);
  return (head.starts_with('{') || head.starts_with('[')) &&
         second != std::string_view::npos &&
         (head[second] == '"' || head[second] == '{');
}

} // namespace

bool isFolded(std::string_view head) {
  if (head.find('\0') != std::string_view::npos || startsLikeJson(head))
    return false;
  constexpr std::size_t longLine = 1 << 15;
  std::size_t stacks = 0, others = 0;
  bool nested = false;
  while (!head.empty()) {
    std::string_view line = trim(takeUntil(head, '\n'));
    if (isCommentOrBlank(line))
      continue;
    // The count of a very deep stack may lie beyond the head.
    bool isStack = parseLine(line) || (head.empty() && line.size() > longLine);
    ++(isStack ? stacks : others);
    nested |= isStack && line.find(';') != std::string_view::npos;
  }
  constexpr std::size_t titleLines = 5;
  return stacks > 0 && others <= stacks + (nested ? titleLines : 0);
}

Profile readFolded(Source &source) { return FoldedReader(source).read(); }

} // namespace bough
