#include "support/Text.h"

#include <fmt/format.h>
#include <vector>

namespace bough {

std::size_t commonTrailingComponents(std::string_view a, std::string_view b) {
  std::size_t count = 0;
  for (; !a.empty() && !b.empty() && baseName(a) == baseName(b); ++count) {
    std::size_t length = baseName(a).size() + 1;
    a.remove_suffix(std::min(length, a.size()));
    b.remove_suffix(std::min(length, b.size()));
  }
  return count;
}

std::string_view trailingComponents(std::string_view path, std::size_t count) {
  for (std::size_t at = path.size(); at > 0; --at)
    if (path[at - 1] == '/' && --count == 0)
      return path.substr(at);
  return path;
}

std::string join(std::span<const std::string> pieces,
                 std::string_view separator) {
  std::string joined;
  for (const std::string &piece : pieces) {
    if (&piece != pieces.data())
      joined += separator;
    joined += piece;
  }
  return joined;
}

std::string listFirst(std::span<const std::string> pieces, std::size_t most) {
  if (pieces.size() <= most)
    return join(pieces, ", ");
  return fmt::format("{} and {} more", join(pieces.first(most), ", "),
                     pieces.size() - most);
}

std::string formatCommand(std::span<const std::string> words) {
  std::vector<std::string> quoted;
  for (const std::string &word : words) {
    if (!word.empty() && word.find_first_of(" \t\n'\"\\$`&|;<>()[]{}*?#~!") ==
                             std::string::npos) {
      quoted.push_back(word);
      continue;
    }
    std::string &text = quoted.emplace_back("'");
    for (char c : word)
      text += c == '\'' ? "'\\''" : std::string(1, c);
    text += '\'';
  }
  return join(quoted, " ");
}

std::string grouped(std::int64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3 && isDigit(text[at - 4]);)
    text.insert(at -= 3, 1, ',');
  return text;
}

std::string counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

/// The bytes in the first character, or zero if it is not fit to print.
static std::size_t printableLength(std::string_view text) {
  auto byte = [&](std::size_t at) {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
  };
  if (byte(0) < 0x80)
    return byte(0) >= ' ' && byte(0) != 0x7f;
  bool isC1Control = byte(0) == 0xc2 && byte(1) < 0xa0;
  unsigned start = byte(0) << 8 | byte(1);
  bool isOverlong = start < 0xc280 || (start >= 0xe000 && start < 0xe0a0) ||
                    (start >= 0xf000 && start < 0xf090);
  bool isSurrogate = start >= 0xeda0 && start < 0xee00;
  if (isC1Control || isOverlong || isSurrogate || start >= 0xf490)
    return 0;
  std::size_t length = 2 + (byte(0) >= 0xe0) + (byte(0) >= 0xf0);
  for (std::size_t at = 1; at < length; ++at)
    if ((byte(at) & 0xc0) != 0x80)
      return 0;
  return length;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    std::size_t length = printableLength(text);
    if (length > 0)
      result += text.substr(0, length);
    else
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

} // namespace bough
