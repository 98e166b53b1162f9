#include "pass/ListFile.h"

#include "pass/Diagnostics.h"
#include "pass/FunctionList.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace bough {
namespace {

using Pattern = FunctionList::Pattern;

constexpr StringRef OwnSection = "bough";

Expected<Pattern> compileGlob(StringRef text) {
  // A glob refers to its text.
  auto kept = std::make_shared<std::string>(text);
  auto glob = GlobPattern::create(*kept, /*MaxSubPatterns=*/1024);
  if (!glob)
    return glob.takeError();
  return [kept, glob = std::move(*glob)](StringRef name) {
    return glob.match(name);
  };
}

/// In the first version of the syntax, `*` stands for `.*`.
Expected<Pattern> compileRegex(StringRef text) {
  auto regex =
      std::make_shared<Regex>("^(" + join(split(text, '*'), ".*") + ")$");
  if (std::string error; !regex->isValid(error))
    return createStringError(inconvertibleErrorCode(), error);
  return [regex](StringRef name) { return regex->match(name); };
}

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  SmallVector<StringRef> pieces;
  text.split(pieces, from);
  return join(pieces, to);
}

/// A comment begins a line or follows a blank, so `get#2` has none.
StringRef withoutComment(StringRef line) {
  for (size_t at = 0; at < line.size(); ++at)
    if (line[at] == '#' && (at == 0 || isSpace(line[at - 1])))
      return line.take_front(at).trim();
  return line.trim();
}

/// Removes and returns the category of `fun:setup=init`. The equals signs of an
/// operator stay.
StringRef takeCategory(StringRef &text) {
  const auto [before, word] = text.rsplit('=');
  if (!all_of(word,
              [](char c) { return isAlnum(c) || c == '_' || c == '-'; }) ||
      (word.empty() && text.contains("operator")))
    return "";
  text = before.rtrim();
  return word;
}

/// Undoes the quoting of a name that was copied from JSON.
std::string unquoted(StringRef text) {
  if (text.size() > 2 && text.starts_with("\"") && text.ends_with("\""))
    text = text.drop_front().drop_back();
  return replaceAll(text, "\\\"", "\"");
}

/// Why no function can have a name that `text` matches. Empty if one can.
StringRef objectionTo(StringRef text) {
  const auto hasAny = [&](StringRef characters) {
    return text.find_first_of(characters) != StringRef::npos;
  };
  if (text.starts_with("loop@"))
    return "a loop is measured along with its function; name that";
  if (text.starts_with("^") || text.contains("::.*") ||
      (hasAny("|") && !text.contains("operator") && !hasAny("<(")))
    return "a pattern is a glob, such as ns::* or {read,write}";
  // Only a number, as in `get#2`, may follow a `#`.
  const StringRef afterHash = text.rsplit('#').second;
  if (text.contains("//") || text.contains(" /*") || text.ends_with(";") ||
      (text.contains('#') && afterHash.take_while(isDigit).empty()))
    return "only a comment may follow a name, after a blank and #";
  if (text.contains("operator") || text.contains("…"))
    return "";
  if (text.contains('/') && !hasAny("<("))
    return "a file is named with src:";
  if ((hasAny(" \t,") && !hasAny("<({[*")) ||
      (text.contains(" > ") && !text.contains('<')))
    return "a line names one function";
  if (!hasAny("*?[{") && (text.count('(') != text.count(')') ||
                          (text.contains('<') && !text.contains('>'))))
    return "its brackets are not balanced";
  return "";
}

class Reader {
public:
  Reader(StringRef path, FunctionList &list) : path(path), list(list) {}

  Error read(StringRef text) {
    usesRegexes = text.starts_with("#!special-case-list-v1\n");
    for (const StringRef line : split(text, '\n')) {
      ++number;
      if (Error error = readLine(withoutComment(line)))
        return error;
    }
    // A list that has a section for Bough is shared with other tools by design.
    for (const auto &[where, name] : otherSections)
      if (!hasOwnSection || name.edit_distance_insensitive(OwnSection) <= 2)
        warn(where + ": the lines under [" + name +
             "] can never match: Bough reads the section [bough]");
    return Error::success();
  }

private:
  std::string place() const { return (path + ":" + Twine(number)).str(); }

  Error malformed(const Twine &problem) const {
    return createStringError(inconvertibleErrorCode(),
                             "cannot read " + path + ": line " + Twine(number) +
                                 " " + problem);
  }

  Error skip(StringRef line, const Twine &reason) const {
    warn(place() + ": '" + line + "' can never match: " + reason);
    return Error::success();
  }

  Expected<Pattern> compile(StringRef text) const {
    auto pattern = usesRegexes ? compileRegex(text) : compileGlob(text);
    if (!pattern)
      return malformed("has a bad pattern: " + toString(pattern.takeError()));
    return pattern;
  }

  Error readLine(StringRef line) {
    if (line.empty())
      return Error::success();
    if (line.starts_with("["))
      return readSection(line);
    if (!line.contains(':'))
      return malformed("begins with neither fun: nor src:");
    if (!applies)
      return Error::success();

    const std::string kind = line.split(':').first.rtrim().lower();
    StringRef text = line.split(':').second.ltrim();
    if (kind != "fun" && kind != "src")
      return skip(line, "a line begins with fun: or src:");
    if (const StringRef category = takeCategory(text); !category.empty())
      return skip(line, "Bough has no category =" + category);
    if (text.empty())
      return skip(line, "it names nothing");
    return kind == "fun" ? readFunction(line, unquoted(text))
                         : readFile(unquoted(text));
  }

  Error readSection(StringRef line) {
    if (!line.ends_with("]"))
      return malformed("begins a section, but lacks the ]");
    const StringRef name = line.drop_front().drop_back().trim();
    auto pattern = compile(name);
    if (!pattern)
      return pattern.takeError();
    applies = (*pattern)(OwnSection) || name.equals_insensitive(OwnSection);
    hasOwnSection |= applies;
    if (!applies)
      otherSections.emplace_back(place(), name);
    return Error::success();
  }

  /// The text is both a name and a pattern, as `*` and `[` occur in either.
  Error readFunction(StringRef line, StringRef text) {
    if (const StringRef objection = usesRegexes ? "" : objectionTo(text);
        !objection.empty())
      return skip(line, objection);
    list.addName(text, place());
    if (!usesRegexes && text.find_first_of("*?[{\\") == StringRef::npos)
      return Error::success();

    auto pattern = compile(text);
    if (pattern) {
      list.addFunctions(std::move(*pattern), text.contains('('));
      return Error::success();
    }
    // `operator[]` and `f<int []>` are no valid globs, but are fine as names.
    if (!text.contains('[') && !text.contains('{') && !text.contains('('))
      return pattern.takeError();
    if (!text.contains("…") && (text.count('[') != text.count(']') ||
                                text.count('{') != text.count('}')))
      return pattern.takeError();
    consumeError(pattern.takeError());
    // Around that operator, wildcards are still of use: `*::operator[]`.
    if (auto escaped =
            expectedToOptional(compile(replaceAll(text, "[]", "\\[\\]"))))
      list.addFunctions(std::move(*escaped), text.contains('('));
    return Error::success();
  }

  Error readFile(StringRef text) {
    auto pattern = compile(text);
    if (!pattern)
      return pattern.takeError();
    list.addFiles(std::move(*pattern));
    return Error::success();
  }

  StringRef path;
  FunctionList &list;
  unsigned number = 0; ///< Of the current line.
  bool usesRegexes = false;
  bool applies = true; ///< Whether the current section is for Bough.
  bool hasOwnSection = false;
  SmallVector<std::pair<std::string, StringRef>> otherSections;
};

/// Gives UTF-8 with no byte order mark, and with lines that end in a line feed.
std::string decode(StringRef bytes) {
  std::string converted;
  if (const ArrayRef<char> all(bytes.data(), bytes.size());
      hasUTF16ByteOrderMark(all) && convertUTF16ToUTF8String(all, converted))
    bytes = converted;
  bytes.consume_front("\xEF\xBB\xBF");
  return replaceAll(replaceAll(bytes, "\r\n", "\n"), "\r", "\n");
}

} // namespace

Error readList(StringRef path, FunctionList &list) {
  const auto file = MemoryBuffer::getFile(path);
  if (!file)
    return createStringError(file.getError(), "cannot read " + path + ": " +
                                                  file.getError().message());
  return Reader(path, list).read(decode((*file)->getBuffer()));
}

} // namespace bough
