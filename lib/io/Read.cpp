#include "bough/IO.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace bough {

static bool holdsOnlyComments(Source &source) {
  for (std::string_view line; source.readLine(line);)
    if (line = trim(line);
        !line.empty() && !line.starts_with('#') && !line.starts_with("//"))
      return false;
  return true;
}

static std::string whyUnreadable(Source &source,
                                 std::span<const Reader> readers) {
  std::string_view head = source.head();
  if (head.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return "the file is empty";
  if (head.starts_with("\177ELF"))
    return "this is a program, not a profile; run it with `bough record`";
  if (head.find('\0') == std::string_view::npos && holdsOnlyComments(source))
    return "the file holds only comments";
  std::vector<std::string> names;
  for (const Reader &reader : readers)
    names.push_back(reader.name);
  return "the format is none of those known: " + join(names, ", ");
}

Profile read(Source &source, std::span<const Reader> readers) {
  bool recognized = false;
  try {
    for (const Reader &reader : readers) {
      recognized = reader.recognize(source.head());
      if (!recognized)
        continue;
      Profile profile = reader.read(source);
      Metadata &metadata = profile.metadata();
      if (std::string warning = source.skippedLines(); !warning.empty())
        metadata.warnings.insert(warning);
      if (metadata.runs.empty())
        metadata.runs.emplace_back();
      return profile;
    }
    throw Error(whyUnreadable(source, readers));
  } catch (const Error &error) {
    std::string place = source.name() + ':';
    if (std::string_view(error.what()).starts_with(place))
      throw;
    if (recognized && source.lineNumber() > 0)
      place += fmt::format("{}:", source.lineNumber());
    throw Error(fmt::format("{} {}", place, error.what()));
  }
}

} // namespace bough
