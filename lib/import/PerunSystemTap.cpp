// What the SystemTap scripts of Perun's tracer print:
// https://github.com/Perfexionists/perun/tree/devel/perun/collect/trace/systemtap
//
//   TYPE TID NANOSECONDS;FUNCTION
//   TYPE MICROSECONDS comm(TID):  FUNCTION       in older versions
//
// Type 0 is an entry and 1 an exit. Types 2 to 4, for USDT probes, are ignored
// with a warning. Types 5 to 8 only say when threads and processes begin and
// end.

#include "import/PerunProbes.h"
#include "import/Readers.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace bough {
namespace {

struct Line {
  char type;
  PerunProbes::Record record;
};

/// Threads and processes have more ids before the time.
bool parseCompact(std::string_view text, PerunProbes::Record &record) {
  std::size_t semicolon = text.find(';');
  if (semicolon == std::string_view::npos)
    return false;
  record.id = trim(text.substr(semicolon + 1));
  text = text.substr(0, semicolon);
  std::optional<Value> tid = parseInteger(takeWord(text)), time;
  do
    time = parseInteger(takeWord(text));
  while (time && !text.empty());
  record.tid = tid.value_or(0);
  record.nanos = time.value_or(0);
  return tid && time;
}

bool parseIndented(std::string_view text, PerunProbes::Record &record) {
  std::optional<Value> micros = parseInteger(takeWord(text));
  std::size_t close = text.find("):"), open = text.rfind('(', close);
  if (!micros || close == std::string_view::npos ||
      open == std::string_view::npos)
    return false;
  auto tid = parseInteger(text.substr(open + 1, close - open - 1));
  record.tid = tid.value_or(0);
  record.thread = trim(text.substr(0, open));
  record.id = trim(text.substr(close + 2));
  return tid && !__builtin_mul_overflow(*micros, 1000, &record.nanos);
}

std::optional<Line> parseLine(std::string_view text) {
  std::string_view type = takeWord(text);
  if (type.size() != 1 || !isDigit(type[0]))
    return std::nullopt;
  Line line{type[0], {.isExit = type == "1"}};
  if (!parseCompact(text, line.record) && !parseIndented(text, line.record))
    return std::nullopt;
  if (type == "0" && line.record.id.empty())
    return std::nullopt;
  return line;
}

} // namespace

bool isPerunSystemTap(std::string_view head) {
  return isMostly(head,
                  [](std::string_view line) { return bool(parseLine(line)); });
}

Profile readPerunSystemTap(Source &source, const std::string &metadata) {
  PerunProbes probes(source, metadata);
  std::size_t staticProbes = 0;
  for (std::string_view text; source.readLine(text);) {
    text = trim(text);
    if (text.empty() || text.starts_with("begin ") || text.starts_with("end "))
      continue;
    std::optional<Line> line = parseLine(text);
    if (!line || line->type > '8' ||
        (line->type <= '1' && !probes.add(line->record)))
      source.skipLine();
    else if (line->type >= '2' && line->type <= '4')
      ++staticProbes;
  }
  if (staticProbes > 0)
    warn(probes.builder(), source,
         fmt::format("ignored {} of USDT probes",
                     counted(staticProbes, "record")));
  return std::move(probes).finish();
}

} // namespace bough
