// What the PIN tool of Perun's tracer prints when it measures time:
// https://github.com/Perfexionists/perun/tree/devel/perun/collect/trace/pin
//
//   FLAGS;ID;TID;PID;MICROSECONDS[;arguments]
//
// The first flag is set for a basic block, and the second for an exit. Blocks
// and arguments are ignored.

#include "import/PerunProbes.h"
#include "import/Readers.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace bough {
namespace {

struct Line {
  bool isBlock;
  PerunProbes::Record record;
};

std::optional<Line> parseLine(std::string_view text) {
  std::string_view flags = takeUntil(text, ';'), id = takeUntil(text, ';');
  auto tid = parseInteger(takeUntil(text, ';'));
  auto pid = parseInteger(takeUntil(text, ';'));
  auto micros = parseInteger(takeUntil(text, ';'));
  Value nanos = 0;
  if (flags.size() < 2 || flags.size() > 3 || !parseInteger(flags, 2) ||
      !parseInteger(id) || !tid || !pid || !micros ||
      __builtin_mul_overflow(*micros, 1000, &nanos))
    return std::nullopt;
  return Line{flags[0] == '1',
              {.isExit = flags[1] == '1',
               .pid = *pid,
               .tid = *tid,
               .nanos = nanos,
               .function = id}};
}

} // namespace

bool isPerunPin(std::string_view head) {
  return isMostly(head,
                  [](std::string_view line) { return bool(parseLine(line)); });
}

Profile readPerunPin(Source &source) {
  PerunProbes probes(source);
  std::size_t blocks = 0;
  for (std::string_view text; source.readLine(text);) {
    if (text.empty())
      continue;
    std::optional<Line> line = parseLine(trim(text));
    if (line && line->isBlock)
      ++blocks;
    else if (!line || !probes.add(line->record))
      source.skipLine();
  }
  if (blocks > 0)
    warn(probes.builder(), source,
         fmt::format("ignored {} of basic blocks", counted(blocks, "record")));
  return std::move(probes).finish();
}

} // namespace bough
