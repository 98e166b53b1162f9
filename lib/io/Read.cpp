#include "bough/IO.h"
#include "formats/Lookahead.h"
#include "import/Importing.h"
#include "import/Unread.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace bough {

static bool holdsOnlyComments(std::string_view text) {
  while (!text.empty())
    if (std::string_view line = trim(takeLine(text));
        !line.empty() && !line.starts_with('#') && !line.starts_with("//"))
      return false;
  return true;
}

static std::string whyUnknown(std::string_view head, bool isWhole,
                              std::span<const Reader> readers) {
  if (isWhole && head.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return "the file is empty";
  if (isWhole && holdsOnlyComments(head))
    return "the file holds only comments";
  std::vector<std::string> names;
  for (const Reader &reader : readers)
    names.push_back(reader.name);
  return "the format is none of those known: " + join(names, ", ");
}

/// What tells a format may follow any amount of comments or metadata, so the
/// readers are shown more and more of the input until one of them knows it.
static const Reader &findReader(Source &source,
                                std::span<const Reader> readers) {
  for (std::size_t bytes = detail::Lookahead::UsualBytes;; bytes *= 16) {
    std::string_view head = detail::Lookahead::head(source, bytes);
    for (const Reader &reader : readers)
      if (reader.recognize(head))
        return reader;
    bool isWhole = head.size() < bytes;
    if (std::string reason = explainUnread(head, isWhole); !reason.empty())
      throw Error(reason);
    if (isWhole || bytes >= limits::LineBytes)
      throw Error(whyUnknown(head, isWhole, readers));
  }
}

Profile read(Source &source, std::span<const Reader> readers) {
  try {
    Profile profile = findReader(source, readers).read(source);
    Metadata &metadata = profile.metadata();
    if (std::string warning = source.skippedLines(); !warning.empty())
      metadata.warnings.insert(warning);
    if (metadata.runs.empty())
      metadata.runs.emplace_back();
    return profile;
  } catch (const Error &error) {
    std::string place = source.name() + ':';
    if (std::string_view(error.what()).starts_with(place))
      throw;
    if (source.lineNumber() > 0)
      place += fmt::format("{}:", source.lineNumber());
    throw Error(fmt::format("{} {}", place, error.what()));
  }
}

} // namespace bough
