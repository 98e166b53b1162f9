#ifndef BOUGH_SUPPORT_TEXT_H
#define BOUGH_SUPPORT_TEXT_H

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace bough {

inline bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
inline bool isDigit(char c) { return c >= '0' && c <= '9'; }

inline std::string_view trimEnd(std::string_view text) {
  while (!text.empty() && isBlank(text.back()))
    text.remove_suffix(1);
  return text;
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && isBlank(text.front()))
    text.remove_prefix(1);
  return trimEnd(text);
}

/// Removes and returns what stands before the first `separator`, or all.
inline std::string_view takeUntil(std::string_view &text, char separator) {
  std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return piece;
}

/// The last component of a path.
inline std::string_view baseName(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// How many whole components two paths share at their ends.
std::size_t commonTrailingComponents(std::string_view a, std::string_view b);

/// The last `count` components of a path.
std::string_view trailingComponents(std::string_view path, std::size_t count);

std::string join(std::span<const std::string> pieces,
                 std::string_view separator);

/// Lists the first `most` pieces and counts the rest: "a, b and 3 more".
std::string listFirst(std::span<const std::string> pieces, std::size_t most);

/// The words as a shell would take them.
std::string formatCommand(std::span<const std::string> words);

/// 1234567 as "1,234,567".
std::string grouped(std::int64_t number);

/// "1 line", "2 lines".
std::string counted(std::int64_t number, std::string_view noun);

/// `text` with control characters and invalid UTF-8 spelt as `\x1b`, so that a
/// name from a file cannot steer a terminal or break a line.
std::string printable(std::string_view text);

} // namespace bough

#endif
