#include "Terminal.h"

#include "Options.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>
#include <sys/ioctl.h>
#include <unistd.h>

namespace bough::cli {
namespace {

int descriptorOf(const std::ostream &stream) {
  if (&stream == &std::cout)
    return STDOUT_FILENO;
  return &stream == &std::cerr ? STDERR_FILENO : -1;
}

/// Zero unless `stream` is a terminal.
std::size_t lineWidth(const std::ostream &stream) {
  winsize size{};
  ioctl(descriptorOf(stream), TIOCGWINSZ, &size);
  return size.ws_col;
}

bool startsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

std::size_t characters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), startsCharacter);
}

std::size_t offsetOfCharacter(std::string_view text, std::size_t index) {
  std::size_t at = 0;
  while (at < text.size() && (!startsCharacter(text[at]) || index-- > 0))
    ++at;
  return at;
}

/// Keeps the indentation and the end, where a name is most particular. A line
/// that wraps is better than a name that cannot be recognized.
std::string elide(const std::string &text, std::size_t width) {
  constexpr std::size_t shortestName = 32;
  std::size_t indent = std::min(text.find_first_not_of(' '), text.size());
  std::size_t kept = std::max(width, indent + shortestName) - indent;
  std::size_t length = characters(text);
  if (length <= indent + kept)
    return text;
  return text.substr(0, indent) + "…" +
         text.substr(offsetOfCharacter(text, length - kept + 1));
}

void printMessage(std::string_view label, Style style, std::string_view text) {
  std::cerr << styled(label, style, std::cerr) + ' ' + printable(text) + '\n';
}

} // namespace

std::string styled(std::string_view text, Style style,
                   const std::ostream &stream) {
  constexpr int codes[] = {0, 1, 2, 31, 32, 33};
  const char *noColor = std::getenv("NO_COLOR"), *term = std::getenv("TERM");
  if (style == Style::Plain || (noColor && *noColor) ||
      (term && term == std::string_view("dumb")) ||
      !isatty(descriptorOf(stream)))
    return std::string(text);
  return fmt::format("\33[{}m{}\33[0m", codes[static_cast<int>(style)], text);
}

void printError(std::string_view message) {
  printMessage("error:", Style::Red, message);
}

void printWarning(std::string_view message) {
  printMessage("warning:", Style::Yellow, message);
}

std::string formatCount(std::int64_t value) {
  return value == 0 ? "" : grouped(value);
}

Table::Table(std::vector<std::string> headings, Overflow names) : Names(names) {
  add(std::move(headings), Style::Faint);
}

void Table::add(std::vector<std::string> cells, Style style) {
  for (std::string &cell : cells)
    cell = printable(cell);
  Rows.push_back({std::move(cells), style});
}

std::vector<std::size_t> Table::widths() const {
  const std::vector<std::string> &headings = Rows.front().cells;
  std::vector<std::size_t> widths(headings.size() - 1);
  for (const Row &row : std::span(Rows).subspan(1))
    for (std::size_t column = 0; column < widths.size(); ++column)
      if (!row.cells[column].empty())
        widths[column] =
            std::max({widths[column], characters(row.cells[column]),
                      characters(headings[column])});
  return widths;
}

void Table::print(std::ostream &out) const {
  if (empty())
    return;
  std::vector<std::size_t> width = widths();
  std::size_t available = lineWidth(out);
  for (const auto &[cells, style] : Rows) {
    std::string line;
    for (std::size_t column = 0; column < width.size(); ++column)
      if (width[column] > 0)
        line.append(width[column] - characters(cells[column]), ' ')
            .append(cells[column])
            .append("  ");
    std::size_t used = characters(line);
    line += available == 0 || Names == Overflow::Wrap
                ? cells.back()
                : elide(cells.back(), available - std::min(used, available));
    out << styled(trimEnd(line), style, out) << '\n';
  }
}

void Table::printMarkdown(std::ostream &out) const {
  if (empty())
    return;
  std::vector<std::size_t> width = widths();
  for (const Row &row : Rows) {
    std::string rule;
    for (std::size_t column = 0; column < width.size(); ++column)
      if (width[column] > 0) {
        out << "| " << escapeMarkdown(row.cells[column]) << ' ';
        rule += "|--:";
      }
    out << "| " << escapeMarkdown(row.cells.back()) << " |\n";
    if (&row == &Rows.front())
      out << rule << "|:--|\n";
  }
}

std::string escapeMarkdown(std::string_view text) {
  std::string escaped;
  for (char c : text) {
    if (std::string_view("\\`*_[]<>|&~!$#").find(c) != std::string_view::npos)
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

void RowLimit::declare(Options &options) {
  options.count(
      "-n,--limit", rows,
      fmt::format("Rows of text to show (default {}; 0 is all)", rows));
}

void RowLimit::printRest(std::ostream &out, std::size_t count,
                         std::string_view noun) const {
  if (of(count) < count)
    out << styled(fmt::format(
                      "{}; --limit 0 shows all",
                      counted(count - of(count), "more " + std::string(noun))),
                  Style::Faint, out)
        << '\n';
}

} // namespace bough::cli
