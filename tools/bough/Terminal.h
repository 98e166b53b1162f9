// Text for people: numbers, tables and messages.

#ifndef BOUGH_TOOLS_TERMINAL_H
#define BOUGH_TOOLS_TERMINAL_H

#include "support/Quantities.h"
#include "support/Text.h"

#include <iosfwd>
#include <vector>

namespace bough::cli {

enum class Style { Plain, Bold, Faint, Red, Green, Yellow };

/// `text` in that style, if `stream` is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style,
                   const std::ostream &stream);

void printError(std::string_view message);
void printWarning(std::string_view message);

/// A count, or nothing if it is zero.
std::string formatCount(std::int64_t value);

/// What becomes of a name that is too long for a terminal's line.
enum class Overflow { LoseFront, Wrap };

/// Columns of figures, with a name in the last.
class Table {
public:
  /// A column of figures in which every cell is empty is left out.
  explicit Table(std::vector<std::string> headings,
                 Overflow names = Overflow::LoseFront);

  void add(std::vector<std::string> cells, Style style = Style::Plain);
  bool empty() const { return Rows.size() == 1; }

  void print(std::ostream &out) const;
  void printMarkdown(std::ostream &out) const;

private:
  struct Row {
    std::vector<std::string> cells;
    Style style;
  };

  /// Zero for a column that is left out.
  std::vector<std::size_t> widths() const;

  Overflow Names;
  std::vector<Row> Rows;
};

/// `text` such that Markdown shows it as it is.
std::string escapeMarkdown(std::string_view text);

/// The option that cuts a list to what fits a screen.
struct RowLimit {
  std::size_t rows = 20;

  void declare(class Options &options);
  /// How many of `count` rows to show.
  std::size_t of(std::size_t count) const {
    return rows == 0 ? count : std::min(rows, count);
  }
  /// Those of `all` to show.
  template <typename Rows>
  auto first(const Rows &all) const {
    return std::span(all).first(of(all.size()));
  }
  /// Says how many `noun`s were not shown, if any.
  void printRest(std::ostream &out, std::size_t count,
                 std::string_view noun) const;
};

} // namespace bough::cli

#endif
