// What the PIN tool of Perun's tracer prints when it measures time:
// https://github.com/Perfexionists/perun/tree/devel/perun/collect/trace/pin
//
//   FLAGS;ID;TID;PID;MICROSECONDS[;ARGUMENT...]
//
// The first flag is set for a basic block, and the second for an exit. An
// argument is a number, a character or a string, without quotes.

#include "import/PerunProbes.h"
#include "import/Readers.h"
#include "support/Text.h"

namespace bough {

static std::optional<PerunProbes::Record> parseLine(std::string_view text) {
  std::string_view flags = takeUntil(text, ';'), id = takeUntil(text, ';');
  auto tid = parseInteger(takeUntil(text, ';'));
  auto pid = parseInteger(takeUntil(text, ';'));
  std::string_view time = text.substr(0, text.find(';'));
  auto micros = parseInteger(time);
  Value nanos = 0;
  if (flags.size() < 2 || flags.size() > 3 || !parseInteger(flags, 2) ||
      !parseInteger(id) || !tid || !pid || !micros ||
      __builtin_mul_overflow(*micros, 1000, &nanos))
    return std::nullopt;
  return PerunProbes::Record{.isExit = flags[1] == '1',
                             .isBlock = flags[0] == '1',
                             .pid = *pid,
                             .tid = *tid,
                             .nanos = nanos,
                             .id = id,
                             .arguments = text.substr(time.size())};
}

bool isPerunPin(std::string_view head) {
  return isMostly(head,
                  [](std::string_view line) { return bool(parseLine(line)); });
}

Profile readPerunPin(Source &source, const std::string &metadata) {
  PerunProbes probes(source, metadata);
  for (std::string_view text; source.readLine(text);) {
    if (text.empty())
      continue;
    std::optional<PerunProbes::Record> record = parseLine(trim(text));
    if (!record || !probes.add(*record))
      source.skipLine();
  }
  return std::move(probes).finish();
}

} // namespace bough
