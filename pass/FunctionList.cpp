#include "pass/FunctionList.h"

#include "pass/Diagnostics.h"
#include "pass/Spellings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace bough {
namespace {

/// Keeps only the blanks that part two words, so that `f(char *,int)` equals
/// `f(char*, int)`.
std::string withoutLayout(StringRef name) {
  const auto isWord = [](char c) { return isAlnum(c) || c == '_'; };
  std::string result;
  bool afterBlank = false;
  for (const char c : name) {
    if (afterBlank && isWord(c) && !result.empty() && isWord(result.back()))
      result += ' ';
    afterBlank = isSpace(c);
    if (!afterBlank)
      result += c;
  }
  return result;
}

/// Removes the ` (lexer.c)` by which a view tells static functions apart. The
/// demangler puts a compiler's suffix there too, as in `f() (.cold)`.
StringRef takeFile(StringRef &name) {
  const auto [before, rest] = name.rsplit(" (");
  StringRef file = rest;
  if (!file.consume_back(")") || !file.contains('.') ||
      file.find_first_of("()") != StringRef::npos ||
      (file.starts_with(".") && !file.contains('/')))
    return "";
  name = before;
  return file;
}

/// Removes the `#2` by which a view tells unwieldy names apart.
bool takeNumber(StringRef &name) {
  const auto [before, number] = name.rsplit('#');
  if (number.empty() || !all_of(number, isDigit))
    return false;
  name = before;
  return true;
}

} // namespace

void FunctionList::addName(StringRef name, StringRef place) {
  // What looks like a file may be a part of the name, as in `f<void (...)>`.
  names[withoutLayout(name)].emplace_back();

  Name rest;
  rest.file = takeFile(name);
  if (takeNumber(name))
    rest.placeOfNumber = place;
  if (constexpr StringRef Cut = "…"; name.contains(Cut)) {
    const auto [start, end] = name.split(Cut);
    if (!start.empty() || !end.empty())
      cutNames.push_back({withoutLayout(start), withoutLayout(end), rest});
  } else if (!rest.file.empty() || !rest.placeOfNumber.empty()) {
    names[withoutLayout(name)].push_back(rest);
  }
}

void FunctionList::addFunctions(Pattern pattern, bool withParameters) {
  functions.push_back({std::move(pattern), withParameters});
}

void FunctionList::addFiles(Pattern pattern) {
  files.push_back(std::move(pattern));
}

bool FunctionList::Name::accept(StringRef function, StringRef path) {
  if (!file.empty() && path != file && !path.ends_with("/" + file))
    return false;
  if (firstMatch.empty())
    firstMatch = function;
  if (!placeOfNumber.empty() && firstMatch != function)
    warn(placeOfNumber + ": a number tells functions apart only within a "
                         "profile, so this line takes all of that name; "
                         "--full-names prints a name for each");
  return true;
}

bool FunctionList::containsFile(const Function &function,
                                const SourceFile &file) const {
  const StringRef given = function.getSubprogram()->getFilename();
  return !given.empty() && any_of(files, [&](const Pattern &matches) {
    return matches(given) || matches(file.path) || matches(file.pathOnDisk) ||
           matches(sys::path::remove_leading_dotslash(given));
  });
}

bool FunctionList::containsName(StringRef spelling, StringRef function,
                                StringRef path) {
  const std::string key = withoutLayout(spelling);
  const auto accepts = [&](Name &name) { return name.accept(function, path); };
  const auto found = names.find(key);
  return (found != names.end() && any_of(found->second, accepts)) ||
         any_of(cutNames, [&](CutName &cut) {
           return key.starts_with(cut.start) && key.ends_with(cut.end) &&
                  accepts(cut.rest);
         });
}

bool FunctionList::contains(const Function &function, const SourceFile &file) {
  if (containsFile(function, file))
    return true;
  if (names.empty() && functions.empty())
    return false;
  const Spellings spellings(function);
  const auto isNamed = [&](const std::string &spelling) {
    return containsName(spelling, spellings.full, file.path);
  };
  const auto fits = [&](const FunctionPattern &pattern) {
    return any_of(spellings.bare, std::cref(pattern.matches)) ||
           (pattern.withParameters &&
            any_of(spellings.shortened, std::cref(pattern.matches)));
  };
  return isNamed(spellings.full) || any_of(spellings.bare, isNamed) ||
         any_of(spellings.shortened, isNamed) || any_of(functions, fits);
}

} // namespace bough
