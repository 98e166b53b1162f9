#include "import/PerfHeader.h"

#include "import/Importing.h"
#include "support/Text.h"

#include <algorithm>

namespace bough {
namespace {

constexpr auto None = std::string_view::npos;

/// The least columns that perf pads a field to. A blank follows each field.
constexpr std::size_t IdWidth = 5, ModeWidth = 5, PeriodWidth = 10,
                      AddressWidth = 16, NameWidth = 16;

bool consistsOf(std::string_view word, std::string_view characters) {
  return !word.empty() && word.find_first_not_of(characters) == None;
}

bool isDecimal(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, isDigit);
}

bool isAddress(std::string_view word) {
  return word.size() <= AddressWidth && consistsOf(word, "0123456789abcdef");
}

bool isTime(std::string_view word) {
  return word.ends_with(':') && isDecimal(takeUntil(word, '.')) &&
         isDecimal(takeUntil(word, ':')) && word.empty();
}

bool isCpu(std::string_view word) {
  return word.starts_with('[') && word.ends_with(']') &&
         parseInteger(word.substr(1, word.size() - 2));
}

/// The `misc` field, such as `K` for the kernel.
bool isMode(std::string_view word) {
  return word.size() < 4 && consistsOf(word, "KUHGgMESp");
}

bool isDate(std::string_view word) {
  return word.size() == 10 && word[4] == '-' && consistsOf(word, "0123456789-");
}

/// Whether `word` begins the details of a sample. Most details have a label.
/// Branches do not, and look like `from/to/P/-/-/0`.
bool beginsDetails(std::string_view word) {
  if (!word.starts_with('(') && word.find('/') != None)
    return word.find("/-/-/") != None || word.find("/X/-/") != None ||
           word.find("/X/A/") != None || word.find("/-/A/") != None;
  return word == "insn:" || word == "ilen:" || word == "IPC:" ||
         word == "metric:" || word.starts_with("ABI:");
}

bool isEvent(std::string_view word) {
  return word.size() > 1 && word.ends_with(':') && !isTime(word) &&
         !beginsDetails(word);
}

bool isPageSize(std::string_view word) {
  return word == "N/A" ||
         (word.size() > 1 && consistsOf(word.substr(word.size() - 1), "KMG") &&
          isDecimal(word.substr(0, word.size() - 1)));
}

/// Steps through the words of a line, and knows how far each was padded.
class Words {
public:
  /// `beginsLine` says that no blank of an earlier field leads `text`.
  Words(std::string_view text, bool beginsLine) : After(text) {
    next();
    width += beginsLine;
  }

  /// `leftAligned` is the width of the current field, if its padding follows.
  void next(std::size_t leftAligned = 0) {
    rest = After;
    std::size_t padding = leftAligned - std::min(leftAligned, word.size());
    word = takeWord(After);
    width = rest.size() - After.size();
    width -= std::min(padding, width - word.size());
  }

  std::string_view following() const {
    std::string_view ahead = After;
    return takeWord(ahead);
  }
  bool fills(std::size_t columns) const { return width > columns; }
  bool atAddress() const { return fills(AddressWidth) && isAddress(word); }

  std::string_view word;
  std::string_view rest; ///< From the end of the word before.
  std::size_t width = 0; ///< Of the word and the blanks before it.

private:
  std::string_view After;
};

/// Reads the process and thread ids. If a time is to follow, they need not be
/// padded as perf pads them.
bool takeIds(Words &words, PerfHeader &header, bool expectsTime) {
  std::size_t slash = words.word.find('/');
  auto pid = parseInteger(words.word.substr(0, slash));
  auto tid = slash == None ? pid : parseInteger(words.word.substr(slash + 1));
  if (!pid || !tid ||
      (slash == None && !expectsTime &&
       (!words.fills(IdWidth) || words.fills(PeriodWidth))))
    return false;
  header.pid = slash == None ? 0 : *pid;
  header.tid = *tid;
  words.next(slash == None ? 0 : slash + 1 + IdWidth);
  return true;
}

/// Whether the current word, which looks like an event, is part of a thread's
/// name such as `tmux: server`. It is if more of the name follows it, or a
/// field that perf prints before the event. Only a tracepoint, which has a
/// colon within it, is followed by text of its own.
bool isWithinName(Words words, std::string_view line) {
  auto column = [&] {
    return std::size_t(words.word.data() + words.word.size() - line.data());
  };
  if (column() > NameWidth)
    return false;
  bool mayHavePayload = words.word.find(':') + 1 < words.word.size();
  bool isPadded = line.starts_with(' ') && line.size() >= NameWidth &&
                  line[NameWidth - 1] != ' ' &&
                  (line.size() == NameWidth || line[NameWidth] == ' ');
  words.next();
  if (words.word.empty() || beginsDetails(words.word))
    return false;
  if (column() <= NameWidth &&
      (isPadded || (!mayHavePayload && words.width == words.word.size() + 1)))
    return true;
  if (PerfHeader ids; takeIds(words, ids, /*expectsTime=*/false))
    return true;
  return !mayHavePayload &&
         (isCpu(words.word) || isEvent(words.word) ||
          (isDecimal(words.word) && words.width == PeriodWidth + 1));
}

/// Reads the fields that follow a thread's name, if `words` begin with them.
std::optional<PerfHeader> parseFields(Words words, std::string_view line,
                                      bool expectsTime) {
  PerfHeader header;
  const char *start = words.rest.data();
  takeIds(words, header, expectsTime);
  if (isCpu(words.word))
    words.next();
  if (isMode(words.word))
    words.next(ModeWidth);
  if (isDate(words.word)) {
    words.next();
    words.next();
  }
  if (isTime(words.word)) {
    header.time = words.word;
    words.next();
  } else if (expectsTime) {
    return std::nullopt;
  }
  if (isDecimal(words.word) && (expectsTime || words.fills(PeriodWidth)) &&
      (words.width < AddressWidth || isEvent(words.following()))) {
    header.period = parseInteger(words.word);
    words.next();
  }
  if (isEvent(words.word) && (expectsTime || !isWithinName(words, line))) {
    header.event = words.word.substr(0, words.word.size() - 1);
    words.next();
  }
  header.rest = words.rest;
  header.hasFields = words.rest.data() != start;
  bool endsWell = header.isCertain() || words.word.empty() ||
                  words.atAddress() || beginsDetails(words.word);
  return header.hasFields && endsWell ? std::optional(header) : std::nullopt;
}

/// Whether what looks like an address may be a thread's name. At the start of a
/// line, names such as `dd` and `cc1` are padded just as addresses are.
bool mayBeName(const Words &words, std::string_view line) {
  return words.rest.data() == line.data() && words.width == AddressWidth + 1 &&
         words.word != "0" &&
         (words.word.size() < 5 || std::ranges::none_of(words.word, isDigit));
}

} // namespace

/// A thread's name may look like any field, so the name is whatever precedes
/// the first run of fields; and a run with a time is the most certain.
PerfHeader parsePerfHeader(std::string_view line) {
  constexpr std::size_t longestName = 64;
  PerfHeader bare;
  for (bool expectsTime : {true, false}) {
    for (Words words(line, /*beginsLine=*/true);; words.next()) {
      bare = {.comm = trim(line.substr(0, line.size() - words.rest.size())),
              .rest = words.rest};
      if (bare.comm.size() > longestName || words.word.empty())
        break;
      if (std::optional<PerfHeader> header =
              parseFields(words, line, expectsTime)) {
        header->comm = bare.comm;
        return *header;
      }
      if (!expectsTime && ((words.atAddress() && !mayBeName(words, line)) ||
                           beginsDetails(words.word)))
        break;
    }
  }
  return bare;
}

/// Data addresses and weights are padded like the frame's address but come
/// before it, so the last such number begins the frame. Page sizes and a
/// physical address may follow the frame. The latter is known by being one
/// column narrower.
std::string_view findPerfFrame(std::string_view rest) {
  const char *begin = nullptr, *end = nullptr;
  for (Words words(rest, /*beginsLine=*/false);
       !words.word.empty() && !beginsDetails(words.word); words.next()) {
    if (words.atAddress())
      begin = words.rest.data();
    if (!isPageSize(words.word) &&
        !(words.width == AddressWidth && words.word.size() + 1 < AddressWidth &&
          isAddress(words.word)))
      end = words.word.data() + words.word.size();
  }
  return begin ? std::string_view(begin, end) : std::string_view();
}

bool PerfHeaderParser::repeats(std::string_view line) const {
  if (Last.time.empty() || line.size() != Text.size())
    return false;
  std::string_view text = Text;
  std::size_t begin = Last.time.data() - text.data();
  std::size_t end = begin + Last.time.size();
  return line.starts_with(text.substr(0, begin)) &&
         line.ends_with(text.substr(end)) &&
         isTime(line.substr(begin, end - begin));
}

} // namespace bough
