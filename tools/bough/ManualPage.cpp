#include "ManualPage.h"

#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::cli {
namespace {

/// One line of text, such that roff takes nothing in it for a request.
std::string escape(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  bool isBold = false;
  for (char letter : text)
    switch (letter) {
    case '\\':
      line += "\\e";
      break;
    case '-':
      line += "\\-";
      break;
    case '\'':
      line += "\\(aq";
      break;
    case '^':
      line += "\\(ha";
      break;
    case '`':
      line += (isBold = !isBold) ? "\\fB" : "\\fR";
      break;
    default:
      line += letter == '\n' ? ' ' : letter;
    }
  return line;
}

/// Paragraphs are filled, and indented ones stay as they are.
std::string formatText(std::string_view text) {
  std::string roff;
  while (!text.empty()) {
    std::size_t end = std::min(text.find("\n\n"), text.size());
    std::string_view paragraph = text.substr(0, end);
    text.remove_prefix(std::min(end + 2, text.size()));
    roff += ".PP\n";
    if (!paragraph.starts_with(' ') &&
        paragraph.find("\n ") == std::string_view::npos) {
      roff += escape(paragraph) + '\n';
      continue;
    }
    roff += ".nf\n";
    while (!paragraph.empty())
      roff += escape(takeUntil(paragraph, '\n')) + '\n';
    roff += ".fi\n";
  }
  return roff;
}

std::string formatEntries(const std::vector<Usage::Entry> &entries) {
  std::vector<std::string> groups;
  for (const Usage::Entry &entry : entries)
    if (std::ranges::count(groups, entry.group) == 0)
      groups.push_back(entry.group);

  std::string roff;
  for (std::string group : groups) {
    std::string items;
    for (const Usage::Entry &entry : entries)
      if (entry.group == group)
        items += fmt::format(
            ".TP\n\\fB{}\\fR{}\n{}\n", escape(join(entry.names, ", ")),
            entry.kind.empty() ? "" : " \\fI" + escape(entry.kind) + "\\fR",
            escape(entry.help));
    std::ranges::transform(group, group.begin(), toupper);
    roff += fmt::format(".SH {}\n{}", group, items);
  }
  return roff;
}

} // namespace

std::string manualPage(const Usage &usage) {
  std::string name = usage.command;
  std::ranges::replace(name, ' ', '-');
  std::string title = name;
  std::ranges::transform(title, title.begin(), toupper);
  return fmt::format(
      R"(.TH {} 1 "" "Bough {}" "Bough Manual"
.nh
.ad l
.SH NAME
{} \- {}
.SH SYNOPSIS
.B {}
[OPTIONS]{}
.SH DESCRIPTION
{}.
{}{}.SH EXIT STATUS
{} for an error, which is explained on standard error.
.SH SEE ALSO
.BR {} (1)
)",
      title, BOUGH_VERSION, escape(name), escape(usage.summary),
      escape(usage.command), escape(usage.operands), escape(usage.summary),
      formatText(usage.details), formatEntries(usage.entries),
      usage.runsProgram ? "That of the program, or 2"
      : name == "bough" || name == "bough-check"
          ? "0 when done, 1 if \\fBbough check\\fR finds a regression, and 2"
          : "0 when done, and 2",
      name == "bough" ? "bough\\-cc" : "bough");
}

} // namespace bough::cli
