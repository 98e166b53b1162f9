#ifndef BOUGH_IMPORT_JSONTEXT_H
#define BOUGH_IMPORT_JSONTEXT_H

#include "bough/Source.h"

#include <streambuf>

namespace bough {

/// A source as a JSON parser can take it.
///
/// Many profilers copy a name into a string byte for byte, which a parser must
/// refuse if it holds a control character, Latin-1 or half of a surrogate pair.
/// Such a byte is spelt out here as `\xe9`, as every view would show it.
class JsonText : public std::streambuf {
public:
  explicit JsonText(Source &source) : Input(source) {}

  /// Whether the parser has asked for more than there is.
  bool ended() const { return Ended; }

private:
  int_type underflow() override;
  void mend(std::string_view &text);

  Source &Input;
  std::string Raw, Mended;
  bool InString = false, Ended = false;
};

} // namespace bough

#endif
