// Keeps a compiler busy for a few seconds.
#include <regex>

bool matches(const char *text) {
  return std::regex_match(text, std::regex("a+b"));
}
