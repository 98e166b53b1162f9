#include "bough/views/Annotate.h"
#include "ViewCommand.h"
#include "bough/Names.h"
#include "support/SourceFile.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::cli {
namespace {

std::string withoutTabs(std::string_view text) {
  std::string result;
  for (const char letter : text)
    result += letter == '\t' ? std::string(4 - result.size() % 4, ' ')
                             : std::string(1, letter);
  return result;
}

class Annotate : public ViewCommand<views::Annotation> {
  /// Longer listings keep only what lies near the heaviest rows.
  static constexpr std::size_t LongestWhole = 24, HeaviestRows = 8;
  static constexpr std::size_t MostCalls = 3; ///< For one line.

  void declareOwn(Options &options) override {
    options.text("--function", "REGEX", Wanted.function,
                 "Show these functions, whole");
    options.flag("--asm", Wanted.assembly,
                 "Show instructions, by machine function");
    Limit.declare(options);
  }

  views::Annotation read(const Inputs &inputs) override {
    Wanted.listings = Limit.rows;
    return views::annotate(inputs.load(), inputs.selection(), Wanted);
  }

  struct Row {
    Value value;
    std::vector<std::string> cells;
    /// A call has the inclusive cost as its value, and gives it in its text.
    bool isCall = false;
  };

  static void addCalls(const Presenter &show,
                       std::span<const views::Annotation::Call> calls,
                       const std::string &indent, std::vector<Row> &rows) {
    const auto shown = RowLimit{MostCalls}.first(calls);
    for (const auto &[callee, count, cost, estimated] : shown) {
      std::vector<std::string> figures;
      if (count != 0 || cost == 0)
        figures.push_back(counted(count, "call"));
      if (cost != 0)
        figures.push_back(fmt::format("{}{} in all, {}",
                                      estimated ? "roughly " : "",
                                      show.format(cost), show.share(cost)));
      const std::string text = fmt::format(
          "{}  → {}: {}", indent, show.name(callee), join(figures, ", "));
      rows.push_back({cost, {"", "", text}, true});
    }
    if (const std::size_t rest = calls.size() - shown.size())
      rows.push_back(
          {0, {"", "", indent + "  → " + counted(rest, "more callee")}, true});
  }

  void printListing(const Presenter &show, const std::string &title,
                    Value value, std::vector<std::string> headings,
                    const std::vector<Row> &rows, std::ostream &out) const {
    // Executions have a column of their own.
    const bool showValues = show.metricName() != metrics::Executions.name;
    out << styled(printable(title), Style::Bold, out) << "  "
        << show.format(value) << ", " << show.share(value) << '\n';
    std::vector<Value> heaviest;
    for (const Row &row : rows)
      heaviest.push_back(row.value);
    std::ranges::sort(heaviest, std::greater());
    const bool whole = !Wanted.function.empty() || rows.size() <= LongestWhole;
    const Value least =
        whole ? 0 : std::max<Value>(heaviest[HeaviestRows - 1], 1);

    headings.insert(headings.begin(),
                    {showValues ? show.metricName() : "", ""});
    Table table(headings);
    bool skipping = false;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const auto near =
          std::span(rows)
              .subspan(index - (index > 0))
              .first(std::min<std::size_t>(2 + (index > 0),
                                           rows.size() - index + (index > 0)));
      const bool wasSkipping = std::exchange(
          skipping, !whole && std::ranges::none_of(near, [&](const Row &row) {
            return row.value >= least;
          }));
      std::vector<std::string> cells(headings.size());
      if (skipping) {
        cells.back() = "...";
      } else {
        const Row &row = rows[index];
        std::ranges::copy(row.cells, cells.begin() + 2);
        if (row.value && !row.isCall) {
          cells[0] = showValues ? show.format(row.value) : "";
          cells[1] = show.share(row.value);
        }
      }
      if (!skipping || !wasSkipping)
        table.add(cells,
                  skipping || rows[index].isCall ? Style::Faint : Style::Plain);
    }
    table.print(out);
    out << '\n';
  }

  void printSource(const Presenter &show,
                   const views::Annotation::Function &function,
                   std::ostream &out) const {
    const std::vector<std::string> source = readSourceLines(function.file);
    const Frame &frame = show.profile.frames()[function.function];
    std::uint32_t first = function.lines.begin()->first,
                  last = function.lines.rbegin()->first;
    if (frame.file == function.file && frame.line)
      first = std::min(first, frame.line);
    std::vector<Row> rows;
    const auto add = [&](std::uint32_t number,
                         const views::Annotation::Line &cost) {
      rows.push_back(
          {cost.value,
           {cost.executions ? grouped(*cost.executions) : "",
            std::to_string(number),
            number <= source.size() ? withoutTabs(source[number - 1]) : ""}});
      const std::string &text = rows.back().cells.back();
      addCalls(show, cost.calls, text.substr(0, text.find_first_not_of(' ')),
               rows);
    };
    if (last > source.size()) {
      printWarning(function.file + " cannot be read, or has changed");
      for (const auto &[number, cost] : function.lines)
        add(number, cost);
    } else {
      for (std::uint32_t number = first; number <= last; ++number)
        add(number, function.lines.contains(number)
                        ? function.lines.at(number)
                        : views::Annotation::Line());
    }
    printListing(show,
                 show.name(function.function) + " in " +
                     std::string(baseName(function.file)),
                 function.value, {"executions", "line", "source"}, rows, out);
  }

  void printAssembly(const Presenter &show,
                     const views::Annotation::Symbol &symbol,
                     std::ostream &out) const {
    std::vector<Row> rows;
    for (const auto &[address, text, file, line, value] : symbol.instructions)
      rows.push_back({value,
                      {line ? fmt::format("{}:{}", baseName(file), line) : "",
                       fmt::format("{:x}", address), text}});
    const Frame function{.name = symbol.name};
    printListing(show,
                 (Appearance.fullNames ? fullName : shortName)(function) +
                     " in " + std::string(baseName(symbol.module)),
                 symbol.value, {"line", "address", "instruction"}, rows, out);
  }

  void print(const views::Annotation &found, const Presenter &,
             std::ostream &out) override {
    const Presenter show(
        found.profile, found.profile.metrics()[found.byLine].name, Appearance);
    show.printHeader(out);
    for (const views::Annotation::Symbol &symbol : found.symbols)
      printAssembly(show, symbol, out);
    for (const views::Annotation::Function &function :
         Limit.first(found.functions))
      printSource(show, function, out);
    Limit.printRest(out, found.functions.size() + found.symbolCount,
                    "function");
  }

  views::AnnotateOptions Wanted;
  RowLimit Limit{2};
};

const Register<Annotate> Entry(
    {Topic::Measuring, "annotate",
     "Source or assembly, with the cost of each line",
     R"(Shows the heaviest functions, from the source files as they are now. Time is by line in
every mode; --bough-mode=lines adds how often each line ran. A sample tends to fall on the
instruction after the slow one. Under a line stand the calls that it makes, with their
inclusive cost.

  bough annotate
  bough annotate --function parse --focus load_config
  bough annotate --asm -n 1)"});

} // namespace
} // namespace bough::cli
