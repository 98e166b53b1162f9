// What the readers of other tools' formats have in common.

#ifndef BOUGH_IMPORT_IMPORTING_H
#define BOUGH_IMPORT_IMPORTING_H

#include "bough/Builder.h"
#include "bough/Source.h"

#include <charconv>
#include <optional>

namespace bough {

/// None unless all of `text` is a number that fits.
template <typename Integer = Value>
std::optional<Integer> parseInteger(std::string_view text, int base = 10) {
  Integer number = 0;
  const char *last = text.data() + text.size();
  auto [end, error] = std::from_chars(text.data(), last, number, base);
  if (end != last || error != std::errc())
    return std::nullopt;
  return number;
}

/// Removes and returns the next run of characters that are not blank.
std::string_view takeWord(std::string_view &text);

/// Removes and returns the first line of a source's head, however it ends.
std::string_view takeLine(std::string_view &head);

/// The words of a command line that was joined with blanks.
std::vector<std::string> splitWords(std::string_view text);

/// The start of `text` in quotes, for a message.
std::string excerpt(std::string_view text);

/// The path that a `file:` URL names. Any other URL only loses its escapes,
/// such as `%20`, and what is no URL stays as it is.
std::string pathOfUrl(std::string_view url);

/// Zero, which is no line, if `number` cannot be one.
inline std::uint32_t toLine(Value number) {
  return number > 0 && number <= UINT32_MAX ? number : 0;
}

/// A number from a file. It holds any Value exactly, which a double would not
/// do for a time since the epoch in nanoseconds.
using Real = long double;

/// The nearest Value. Throws if there is none.
Value toValue(Real number);

/// Rounds a series, and carries each error on so that the sum stays right.
class Rounder {
public:
  Value operator()(Real number);

private:
  Real Carried = 0;
};

/// How many nanoseconds `unit` is, or zero if it is not a unit of time.
Value nanosIn(std::string_view unit);

/// Records a warning that names the input.
void warn(Builder &builder, const Source &source, std::string_view message);

/// The run that the input describes.
Run &onlyRun(Builder &builder);

/// The loop of `owner` that Bough's writers call `name`, or none unless that
/// reads `loop@FILE:LINE`.
FrameId loopNamed(Builder &builder, std::string_view name, FrameId owner);

/// Like Builder::child(), except that a function with the name of one of
/// Bough's loops or placeholders becomes such a frame again.
ContextId restoreChild(Builder &builder, ContextId parent, FrameId frame,
                       ThreadId thread = {});

/// The context for a cost that `thread` had with no stack.
ContextId unattributed(Builder &builder, ThreadId thread);

} // namespace bough

#endif
