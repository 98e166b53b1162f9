#include "import/PerfHeader.h"

#include "import/Importing.h"
#include "support/Text.h"

#include <algorithm>

namespace bough {
namespace {

constexpr auto None = std::string_view::npos;

bool isDecimal(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, isDigit);
}

bool isTime(std::string_view word) {
  auto skipDigitsAnd = [&](char end) {
    std::size_t digits = std::ranges::find_if_not(word, isDigit) - word.begin();
    if (digits == 0 || digits == word.size() || word[digits] != end)
      return false;
    word.remove_prefix(digits + 1);
    return true;
  };
  return skipDigitsAnd('.') && skipDigitsAnd(':') && word.empty();
}

bool isCpu(std::string_view word) {
  return word.starts_with('[') && word.ends_with(']') &&
         parseInteger(word.substr(1, word.size() - 2));
}

/// The `misc` field, such as `K` for the kernel.
bool isMode(std::string_view word) {
  return !word.empty() && word.size() < 4 &&
         word.find_first_not_of("KUHGgMESp") == None;
}

bool isEvent(std::string_view word) {
  return word.size() > 1 && word.ends_with(':') && !isTime(word);
}

/// Reads the fields that follow a thread's name, if `text` begins with them.
std::optional<PerfHeader> parseFields(std::string_view text) {
  PerfHeader header;
  std::string_view word;
  auto next = [&] {
    header.rest = text;
    word = takeWord(text);
  };
  next();

  std::size_t slash = word.find('/');
  auto pid = parseInteger(word.substr(0, slash));
  auto tid = slash == None ? pid : parseInteger(word.substr(slash + 1));
  if (pid && tid) {
    header.pid = slash == None ? 0 : *pid;
    header.tid = *tid;
    next();
  }
  if (isCpu(word))
    next();
  if (tid && isMode(word))
    next();
  if (isTime(word)) {
    header.time = word;
    next();
  } else if (!pid || !tid) {
    return std::nullopt;
  }

  // perf pads a period to 10 columns, an id to fewer, and an address to 16.
  std::size_t width = header.rest.size() - text.size();
  std::string_view ahead = text;
  if (isDecimal(word) && (header.hasTime() || width > 10) &&
      (width < 16 || isEvent(takeWord(ahead)))) {
    header.period = parseInteger(word);
    next();
  }
  if (isEvent(word)) {
    header.event = word.substr(0, word.size() - 1);
    header.rest = text;
  } else if (!header.hasTime() && !word.empty()) {
    return std::nullopt;
  }
  return header;
}

} // namespace

/// A thread's name may look like any field, so the name is whatever precedes
/// the first run of fields; and a run with a time is the most certain.
std::optional<PerfHeader> parsePerfHeader(std::string_view line) {
  constexpr std::size_t longestName = 64;
  line = trim(line);
  std::optional<PerfHeader> timeless;
  for (std::string_view rest = line;
       !rest.empty() && line.size() - rest.size() <= longestName;
       takeWord(rest)) {
    std::optional<PerfHeader> header = parseFields(rest);
    if (!header)
      continue;
    header->comm = line.substr(0, line.size() - rest.size());
    if (header->hasTime())
      return header;
    if (!timeless && !header->comm.empty())
      timeless = header;
  }
  return timeless;
}

bool PerfHeaderParser::repeats(std::string_view line) const {
  if (!Last || !Last->hasTime() || line.size() != Text.size())
    return false;
  std::string_view text = Text;
  std::size_t begin = Last->time.data() - text.data();
  std::size_t end = begin + Last->time.size();
  return line.starts_with(text.substr(0, begin)) &&
         line.ends_with(text.substr(end)) &&
         isTime(line.substr(begin, end - begin));
}

} // namespace bough
