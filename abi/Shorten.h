// How C++ names are shortened. Views print names this way, and the pass has to
// recognize them when they come back in an ignore list.
//
// Names are shortened as text, not as the demangler's syntax tree, because
// those that other profilers write have been demangled already.

#ifndef BOUGH_ABI_SHORTEN_H
#define BOUGH_ABI_SHORTEN_H

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace bough::abi {

/// What shorten() keeps besides the qualified name.
struct NameDetail {
  bool parameters = false;
  /// How many levels of template arguments.
  unsigned templateDepth = 0;
};

/// What a view tries, in this order, to tell functions of one name apart.
inline constexpr NameDetail MoreDetail[] = {{true, 0},  {false, 1}, {true, 1},
                                            {false, 2}, {true, 2},  {true, 8}};

namespace shortening {

inline constexpr std::size_t NotFound = std::string_view::npos;

inline bool isIdentifier(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '$';
}

inline std::string_view trimBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// The length of the operator's name at `at`, such as `operator<<`, or zero.
/// For a conversion or `operator new` that is the keyword and its blank.
inline std::size_t operatorLength(std::string_view text, std::size_t at) {
  constexpr std::string_view keyword = "operator";
  if (!text.substr(at).starts_with(keyword) ||
      (at > 0 && isIdentifier(text[at - 1])))
    return 0;
  std::string_view rest = text.substr(at + keyword.size());
  // `operator<<int>` is an instance of the template `operator<`.
  if (rest.starts_with("<<") && rest.size() > 2 && isIdentifier(rest[2]))
    return keyword.size() + 1;
  for (std::string_view symbol : {"()", "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                  "<=", ">=", "->", "<", ">", "\"\" ", " "})
    if (rest.starts_with(symbol))
      return keyword.size() + symbol.size();
  return 0;
}

/// One past the bracket that closes the `<` or `(` at `open`. Angle brackets
/// within parentheses may be comparisons, and are not counted.
inline std::size_t skipGroup(std::string_view text, std::size_t open) {
  int parentheses = 0, angles = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    if (text[at] == 'o')
      at += std::max<std::size_t>(operatorLength(text, at), 1) - 1;
    else if (text[at] == '(' || text[at] == ')')
      parentheses += text[at] == '(' ? 1 : -1;
    else if (parentheses == 0 && text[at] == '<')
      ++angles;
    else if (parentheses == 0 && text[at] == '>' && text[at - 1] != '-')
      --angles;
    if (parentheses == 0 && angles == 0)
      return at + 1;
  }
  return NotFound;
}

/// One past the qualifiers that may follow a list of parameters at `at`.
inline std::size_t skipQualifiers(std::string_view text, std::size_t at) {
  for (std::string_view qualifier : {" const", " volatile", " &&", " &"})
    if (text.substr(at).starts_with(qualifier))
      at += qualifier.size();
  return at;
}

/// The length of a scope or tag at `at` that tells a reader nothing, or zero.
inline std::size_t noiseLength(std::string_view text, std::size_t at) {
  std::string_view rest = text.substr(at);
  if (rest.starts_with("[abi:"))
    return rest.find(']') + 1;
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  if (rest.starts_with(anonymous))
    return anonymous.size();

  // Libraries put their version into an inline namespace.
  if (!text.substr(0, at).ends_with("::"))
    return 0;
  std::string_view scope(
      rest.begin(), std::find_if_not(rest.begin(), rest.end(), isIdentifier));
  bool isVersion =
      scope == "__cxx11" || scope == "__1" || scope == "_V2" ||
      scope.starts_with("lts_20") ||
      (scope.find("_abi_") != NotFound && std::isdigit(scope.back()));
  return isVersion && rest.substr(scope.size()).starts_with("::")
             ? scope.size() + 2
             : 0;
}

/// Drops the noise, and template arguments below `depth`.
inline std::string simplify(std::string_view text, unsigned depth) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    std::string_view rest = text.substr(at);
    if (std::size_t noise = noiseLength(text, at)) {
      at += noise;
    } else if (std::size_t length = operatorLength(text, at)) {
      result += rest.substr(0, length);
      at += length;
    } else if (text[at] != '<') {
      result += text[at++];
    } else if (std::size_t end = skipGroup(text, at); end == NotFound) {
      return result.append(rest);
    } else {
      if (depth > 0)
        result +=
            '<' +
            simplify(trimBlanks(text.substr(at + 1, end - at - 2)), depth - 1) +
            '>';
      at = end;
    }
  }
  return result;
}

/// Drops the return type and the parameters of enclosing functions, and the
/// function's own unless they are to be kept. Empty if `text` is no signature.
inline std::string dropSignature(std::string_view text, bool keepParameters) {
  std::string name;
  bool inOperator = false, sawParameters = false;
  for (std::size_t at = 0; at < text.size();) {
    if (std::size_t length = operatorLength(text, at)) {
      name += text.substr(at, length);
      at += length;
      inOperator = true;
    } else if (text[at] == '<' || text[at] == '(') {
      std::size_t end = skipGroup(text, at);
      if (end == NotFound)
        return {};
      if (text[at] == '<') {
        name += text.substr(at, end - at);
      } else {
        end = skipQualifiers(text, end);
        std::string_view rest = text.substr(end);
        if (rest.starts_with(" requires "))
          return name.append(text.substr(at, keepParameters ? end - at : 0));
        // What else may follow the parameters is a compiler's suffix.
        if (rest.empty() || rest.starts_with(" [") || rest.starts_with(" (."))
          return name.append(keepParameters ? text.substr(at) : rest);
        sawParameters = true;
        inOperator = false;
      }
      at = end;
    } else if (text[at] == ' ' && !inOperator) {
      name.clear();
      ++at;
    } else {
      name += text[at++];
    }
  }
  return sawParameters && text.find(' ') == NotFound ? name : std::string(text);
}

} // namespace shortening

/// Shortens a demangled C++ name. What cannot be parsed as one is left alone.
inline std::string shorten(std::string_view name, NameDetail detail = {}) {
  using namespace shortening;
  if (name.find_first_of("<([") == NotFound || name.starts_with('<'))
    return std::string(name);
  std::string result =
      dropSignature(simplify(name, detail.templateDepth), detail.parameters);
  return result.empty() ? std::string(name) : result;
}

} // namespace bough::abi

#endif
