#include "import/Importing.h"

#include "model/Placeholders.h"
#include "support/Text.h"

#include <cmath>
#include <fmt/format.h>

namespace bough {

std::string_view takeWord(std::string_view &text) {
  std::size_t start = 0;
  while (start < text.size() && isBlank(text[start]))
    ++start;
  std::size_t end = start;
  while (end < text.size() && !isBlank(text[end]))
    ++end;
  std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

std::string_view takeLine(std::string_view &head) {
  std::string_view line = head.substr(0, head.find_first_of("\r\n"));
  head.remove_prefix(line.size());
  head.remove_prefix(head.starts_with("\r\n") ? 2 : !head.empty());
  return line;
}

std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  for (auto word = takeWord(text); !word.empty(); word = takeWord(text))
    words.emplace_back(word);
  return words;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest)),
                     text.size() > longest ? "…" : "");
}

std::string pathOfUrl(std::string_view url) {
  if (url.find("://") == std::string_view::npos)
    return std::string(url);
  if (url.starts_with("file://")) {
    url = url.substr(0, url.find_first_of("?#"));
    if (url.starts_with("file://localhost/"))
      url.remove_prefix(std::string_view("file://localhost").size());
    else // Another host stays, as in `//server/share`.
      url.remove_prefix(url.find('/') + (url.starts_with("file:///") ? 2 : 0));
    if (url.size() > 2 && url[2] == ':') // `/C:/app.js`
      url.remove_prefix(1);
  }
  std::string path;
  while (!url.empty()) {
    std::optional<unsigned char> escaped;
    if (url.size() > 2 && url[0] == '%')
      escaped = parseInteger<unsigned char>(url.substr(1, 2), 16);
    path += static_cast<char>(escaped.value_or(url[0]));
    url.remove_prefix(escaped ? 3 : 1);
  }
  return path;
}

Value toValue(Real number) {
  number = std::round(number);
  if (!(std::abs(number) < 0x1p63L))
    throw Error("a number does not fit in 64 bits");
  return static_cast<Value>(number);
}

Value Rounder::operator()(Real number) {
  Value rounded = toValue(number + Carried);
  Carried += number - rounded;
  return rounded;
}

Value nanosIn(std::string_view unit) {
  struct Unit {
    std::string_view name, symbol;
    Value nanos;
  };
  for (Unit known : {Unit{"nanoseconds", "ns", 1},
                     {"microseconds", "us", 1'000},
                     {"milliseconds", "ms", 1'000'000},
                     {"seconds", "s", 1'000'000'000}})
    if (unit == known.name || unit == known.symbol)
      return known.nanos;
  return 0;
}

void warn(Builder &builder, const Source &source, std::string_view message) {
  builder.metadata().warnings.insert(
      fmt::format("{}: {}", source.name(), message));
}

Run &onlyRun(Builder &builder) {
  std::vector<Run> &runs = builder.metadata().runs;
  return runs.empty() ? runs.emplace_back() : runs.front();
}

FrameId loopNamed(Builder &builder, std::string_view name, FrameId owner) {
  constexpr std::string_view prefix = "loop@";
  if (!name.starts_with(prefix) || name.rfind(':') == std::string_view::npos)
    return {};
  std::size_t colon = name.rfind(':');
  std::string_view line = name.substr(colon + 1);
  Frame loop{.kind = FrameKind::Loop, .owner = owner};
  loop.file = name.substr(prefix.size(), colon - prefix.size());
  loop.line = parseInteger<std::uint32_t>(line).value_or(0);
  if (std::to_string(loop.line) != line || loop.file != baseName(loop.file))
    return {};
  return builder.frame(loop);
}

ContextId restoreChild(Builder &builder, ContextId parent, FrameId frame,
                       ThreadId thread) {
  std::string_view name = builder.frames()[frame].name;
  if (isPlaceholderName(name))
    return builder.child(parent, builder.placeholder(name), thread);
  FrameId owner = builder.frameId(parent);
  if (owner && builder.frames()[owner].isScope())
    owner = builder.frames()[owner].owner;
  FrameId loop = loopNamed(builder, name, owner);
  return builder.child(parent, loop ? loop : frame, thread);
}

ContextId unattributed(Builder &builder, ThreadId thread) {
  return builder.child(Root, builder.placeholder(placeholders::Unattributed),
                       thread);
}

} // namespace bough
