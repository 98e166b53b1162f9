// A frame as `perf script` prints it. All but the address may be missing:
//
//   address symbol+0xoffset (module+0xoffset)
//
// Nearly every line of a file is one, so these functions are inline.

#ifndef BOUGH_IMPORT_PERFFRAME_H
#define BOUGH_IMPORT_PERFFRAME_H

#include "support/Text.h"

#include <array>
#include <bit>
#include <cstring>

namespace bough::perf {

inline constexpr auto None = std::string_view::npos;

/// Returns the end of the hexadecimal digits that begin at `index`. It uses a
/// table, because a branch between digits and letters could not be predicted.
inline std::size_t skipHex(std::string_view text, std::size_t index) {
  static constexpr auto isHex = [] {
    std::array<bool, 256> table{};
    for (char digit : std::string_view("0123456789abcdefABCDEF"))
      table[digit] = true;
    return table;
  }();
  while (index < text.size() && isHex[static_cast<unsigned char>(text[index])])
    ++index;
  return index;
}

struct Symbol {
  std::string_view name, module;
};

/// Finds the module, which is in the parentheses that end `text` and have a
/// blank before them. Returns the place of the opening one, or None.
inline std::size_t findModule(std::string_view text) {
  if (!text.ends_with(')'))
    return None;
  int depth = 0;
  for (std::size_t i = text.size(); i-- > 0;) {
    depth += (text[i] == ')') - (text[i] == '(');
    if (depth == 0)
      return i == 0 || isBlank(text[i - 1]) ? i : None;
  }
  return None;
}

/// perf prints an address after a tab, flush right in so many columns.
inline constexpr std::size_t AddressWidth = 16;

/// Whether `text` begins with an address in that layout. All the columns are
/// tested at once.
inline bool hasUsualAddress(std::string_view text) {
  if (text.size() < AddressWidth + 2 || text[0] != '\t' ||
      text[AddressWidth] == ' ' || text[AddressWidth + 1] != ' ')
    return false;
  using Columns [[gnu::vector_size(AddressWidth)]] = unsigned char;
  Columns own, before;
  std::memcpy(&own, text.data() + 1, sizeof own);
  std::memcpy(&before, text.data(), sizeof before);
  auto [left, right] = std::bit_cast<std::array<std::int64_t, 2>>(
      (own - '0' < 10) | (own - 'a' < 6) | ((own == ' ') & (before <= ' ')));
  return (left & right) == -1;
}

/// Removes the address that a frame begins with. False if there is none.
inline bool skipAddress(std::string_view &text) {
  if (hasUsualAddress(text)) {
    text.remove_prefix(1 + AddressWidth);
    return true;
  }
  std::size_t start = 0;
  while (start < text.size() && isBlank(text[start]))
    ++start;
  std::size_t end = skipHex(text, start);
  text.remove_prefix(end);
  return end > start && (text.empty() || isBlank(text.front()));
}

inline bool isFrame(std::string_view text) { return skipAddress(text); }

/// Whether `line` is indented as the frames of a call chain are, by a tab or by
/// the blanks that an editor has made of it.
inline bool isChained(std::string_view line) {
  constexpr std::size_t widestTab = 8;
  std::string_view rest = line;
  if (!skipAddress(rest))
    return false;
  std::size_t columns = line.size() - rest.size();
  return line.starts_with('\t') ||
         (columns > AddressWidth + 1 && columns <= AddressWidth + widestTab);
}

/// Returns `text` without the offsets, such as `+0x1f`, that end its symbol and
/// its module. The result may point into `buffer`.
inline std::string_view withoutOffsets(std::string_view text,
                                       std::string &buffer) {
  std::size_t kept = 0;
  buffer.clear();
  for (std::size_t plus = text.find('+'); plus != None;
       plus = text.find('+', plus + 1)) {
    if (!text.substr(plus).starts_with("+0x"))
      continue;
    std::size_t end = skipHex(text, plus + 3);
    std::string_view rest = text.substr(end);
    if (rest.empty() || rest == ")" || trim(rest).starts_with('(')) {
      buffer.append(text.substr(kept, plus - kept));
      kept = end;
    }
  }
  return kept == 0 ? text : buffer.append(text.substr(kept));
}

inline Symbol parseSymbol(std::string_view text) {
  Symbol symbol{.name = trim(text)};
  if (std::size_t open = findModule(symbol.name); open != None) {
    symbol.module = symbol.name.substr(open + 1, symbol.name.size() - open - 2);
    symbol.name = trimEnd(symbol.name.substr(0, open));
  }
  if (symbol.module == "inlined" || symbol.module == "[unknown]")
    symbol.module = {};
  return symbol;
}

} // namespace bough::perf

#endif
