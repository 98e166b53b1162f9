#include "sharing/Stored.h"

#include "support/Text.h"

#include <charconv>
#include <fmt/core.h>

namespace bough::sharing {

// The fields are text, with a NUL between them.
std::string encode(const Encounter &encounter) {
  const auto &[flow, from, to] = encounter;
  return fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}{0}{7}", '\0',
                     flow.writer, flow.reader, flow.traits, from.line, to.line,
                     from.file, to.file);
}

Encounter decode(std::string_view bytes) {
  Encounter encounter;
  auto &[flow, from, to] = encounter;
  for (unsigned *number :
       {&flow.writer, &flow.reader, &flow.traits, &from.line, &to.line}) {
    std::string_view text = takeUntil(bytes, '\0');
    auto [end, error] = std::from_chars(text.begin(), text.end(), *number);
    if (error != std::errc() || end != text.end())
      throw Error("the profile's sharing data is corrupt");
  }
  from.file = takeUntil(bytes, '\0');
  to.file = bytes;
  return encounter;
}

} // namespace bough::sharing
