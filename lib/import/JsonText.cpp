#include "import/JsonText.h"

#include "import/Importing.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>

namespace bough {

static constexpr std::size_t EscapeBytes = std::string_view("\\ud83d").size();

/// If `text` begins with a `\u` escape, returns its code unit. Otherwise
/// returns zero.
static unsigned escapedUnit(std::string_view text) {
  return text.starts_with("\\u")
             ? parseInteger<unsigned>(text.substr(2, 4), 16).value_or(0)
             : 0;
}

/// How many bytes at the front of `text` make one valid character of a string.
/// Zero if they make none.
static std::size_t validLength(std::string_view text) {
  if (text[0] == '\\') {
    unsigned unit = escapedUnit(text);
    if (unit < 0xd800 || unit > 0xdfff)
      return std::min<std::size_t>(text.size(), 2);
    bool isPair = unit < 0xdc00 && text.size() >= 2 * EscapeBytes &&
                  escapedUnit(text.substr(EscapeBytes)) >> 10 == 0xdc00 >> 10;
    return isPair ? 2 * EscapeBytes : 0;
  }
  const auto *bytes = reinterpret_cast<const llvm::UTF8 *>(text.data());
  // Leave a line ending as it is, for the parser to refuse. It is far more
  // likely to mean a missing quote than to be part of a name.
  if (bytes[0] < ' ')
    return text[0] == '\n' || text[0] == '\r';
  return llvm::isLegalUTF8Sequence(bytes, bytes + text.size())
             ? llvm::getNumBytesForUTF8(bytes[0])
             : 0;
}

/// Moves the character at the front of `text`, within a string, to Mended.
void JsonText::mend(std::string_view &text) {
  std::size_t length = validLength(text);
  if (length > 0)
    Mended += text.substr(0, length);
  else if (text[0] == '\\')
    Mended += "\\\\";
  else
    Mended += fmt::format("\\\\x{:02x}", static_cast<unsigned char>(text[0]));
  text.remove_prefix(std::max<std::size_t>(length, 1));
}

JsonText::int_type JsonText::underflow() {
  Mended.clear();
  for (bool isLast = false; Mended.empty() && !isLast;) {
    std::string_view added = Input.readSome();
    isLast = added.empty();
    std::string_view text = Raw += added;
    while (!text.empty()) {
      const char *odd = std::ranges::find_if(text, [&](unsigned char c) {
        InString ^= c == '"';
        return InString && (c < ' ' || c >= 0x80 || c == '\\');
      });
      Mended.append(text.begin(), odd);
      text = {odd, text.end()};
      // The rest of this character may be in the next piece of the input.
      if (text.size() < (isLast ? 1 : 2 * EscapeBytes))
        break;
      mend(text);
    }
    Raw.erase(0, Raw.size() - text.size());
  }
  Ended = Mended.empty();
  setg(Mended.data(), Mended.data(), Mended.data() + Mended.size());
  return Ended ? traits_type::eof() : traits_type::to_int_type(Mended.front());
}

} // namespace bough
