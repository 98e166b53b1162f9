// Command lines as lists of words.

#ifndef BOUGH_TOOLS_CC_WORDS_H
#define BOUGH_TOOLS_CC_WORDS_H

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bough::cc {

using Words = std::vector<std::string>;
using Spellings = std::initializer_list<std::string_view>;

inline void append(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
}

inline bool isOneOf(std::string_view word, Spellings spellings) {
  return std::ranges::find(spellings, word) != spellings.end();
}

inline bool hasAny(const Words &words, Spellings spellings) {
  return std::ranges::find_first_of(words, spellings) != words.end();
}

/// What follows `prefix`, if the word begins with it.
std::optional<std::string> valueOf(std::string_view word,
                                   std::string_view prefix);

/// The values of all uses of an option. One that ends in `=` is joined to its
/// value, and any other is followed by it.
Words valuesOf(const Words &words, Spellings options);

/// The words that `word` stands for: itself, or for `@FILE` those in that
/// response file and in the ones that it names.
Words expand(const std::string &word);

} // namespace bough::cc

#endif
