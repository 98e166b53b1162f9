#include "tools/bough-cc/Words.h"

#include <cctype>
#include <filesystem>
#include <fstream>
#include <utility>

namespace bough::cc {
namespace {

/// Splits a response file as GCC and Clang do.
Words split(std::istream &file) {
  Words words;
  bool inWord = false;
  char quote = 0;
  for (char letter; file.get(letter);) {
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true))
      words.emplace_back();
    if (letter == '\\' && file.get(letter))
      words.back() += letter;
    else if (quote ? letter == quote : letter == '"' || letter == '\'')
      quote = quote ? 0 : letter;
    else
      words.back() += letter;
  }
  return words;
}

/// What cannot be expanded is left for Clang to complain of.
Words expand(const std::string &word, int depth) {
  constexpr int DeepestResponseFile = 16;
  std::error_code error;
  if (!word.starts_with('@') || depth == DeepestResponseFile ||
      std::filesystem::is_directory(word.substr(1), error))
    return {word};
  std::ifstream file(word.substr(1));
  if (!file)
    return {word};
  Words words;
  for (const std::string &inner : split(file))
    append(words, expand(inner, depth + 1));
  return words;
}

} // namespace

std::optional<std::string> valueOf(std::string_view word,
                                   std::string_view prefix) {
  if (!word.starts_with(prefix))
    return std::nullopt;
  return std::string(word.substr(prefix.size()));
}

Words valuesOf(const Words &words, Spellings options) {
  Words values;
  for (size_t index = 0; index < words.size(); ++index)
    for (const std::string_view option : options) {
      const auto rest = valueOf(words[index], option);
      if (rest && option.ends_with('='))
        values.push_back(*rest);
      else if (rest == "" && index + 1 < words.size())
        values.push_back(words[index + 1]);
    }
  return values;
}

Words expand(const std::string &word) { return expand(word, 0); }

} // namespace bough::cc
