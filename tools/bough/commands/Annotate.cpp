#include "View.h"
#include "bough/Names.h"
#include "measure/Disassembly.h"
#include "measure/Lines.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

std::string withoutTabs(std::string_view text) {
  std::string result;
  for (const char letter : text)
    result += letter == '\t' ? std::string(4 - result.size() % 4, ' ')
                             : std::string(1, letter);
  return result;
}

class Annotate : public ViewCommand {
  /// Longer listings keep only what lies near the heaviest rows.
  static constexpr std::size_t LongestWhole = 24, HeaviestRows = 8;

  void declareOwn(Options &options) override {
    options.text("--function", "REGEX", Pattern, "Show these functions, whole");
    options.flag("--asm", Assembly, "Show instructions, by machine function");
    Limit.declare(options);
  }
  SystemFrames systemFrames() const override { return SystemFrames::Show; }

  void prepare(const View &view) override {
    const Profile &profile = view.profile;
    // Calls and wall time have no lines, so the default is what has.
    Shown = view.metric;
    const auto hasLines = [&](MetricId metric) {
      return std::ranges::count(profile.locatedValues(), metric,
                                &LocatedValue::metric) > 0;
    };
    for (const Metric *metric : {&metrics::Executions, &metrics::Cpu})
      if (const MetricId id = profile.findMetric(metric->name);
          !view.metricWasNamed && !hasLines(Shown) && id && hasLines(id))
        Shown = id;
    if (!hasLines(Shown))
      throw Error(fmt::format(
          "the profile has no {} by line; record a longer run, or {}",
          profile.metrics()[Shown].name,
          howToMeasure(metrics::Executions.name)));
    Total = profile.total(Shown);

    std::set<std::string> chosen;
    if (!Pattern.empty())
      for (FrameId frame : findFrames(profile, Pattern))
        chosen.insert(profile.frames()[frame].name);
    const auto isLeftOut = [&](const std::string &name) {
      return !Pattern.empty() && !chosen.contains(name);
    };
    if (Assembly) {
      Symbols = sampledSymbols(profile, Shown);
      std::erase_if(Symbols, [&](const SampledSymbol &symbol) {
        return isLeftOut(symbol.symbol);
      });
      for (const SampledSymbol &symbol :
           std::span(Symbols).first(Limit.of(Symbols.size())))
        Listings.push_back(disassemble(profile, symbol));
    } else {
      Functions = annotate(profile, Shown);
      std::erase_if(Functions, [&](const AnnotatedFunction &function) {
        return isLeftOut(profile.frames()[function.function].name);
      });
    }
    if (Symbols.empty() && Functions.empty())
      throw Error(
          Assembly && Pattern.empty()
              ? "no sample lies in a machine function"
              : fmt::format("no function with samples or counts matches \"{}\"",
                            Pattern));
  }

  struct Row {
    Value value;
    std::vector<std::string> cells;
  };

  void printListing(const View &view, const std::string &title, Value value,
                    std::vector<std::string> headings,
                    const std::vector<Row> &rows, std::ostream &out) const {
    const Metric &metric = view.profile.metrics()[Shown];
    out << styled(printable(title), Style::Bold, out) << "  "
        << formatValue(value, metric) << ", " << formatShare(value, Total)
        << '\n';
    std::vector<Value> heaviest;
    for (const Row &row : rows)
      heaviest.push_back(row.value);
    std::ranges::sort(heaviest, std::greater());
    const bool whole = !Pattern.empty() || rows.size() <= LongestWhole;
    const Value least =
        whole ? 0 : std::max<Value>(heaviest[HeaviestRows - 1], 1);

    headings.insert(headings.begin(),
                    {metric == metrics::Executions ? "" : metric.name, ""});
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
        cells[0] = row.value && metric != metrics::Executions
                       ? formatValue(row.value, metric)
                       : "";
        cells[1] = row.value ? formatShare(row.value, Total) : "";
      }
      if (!skipping || !wasSkipping)
        table.add(cells, skipping ? Style::Faint : Style::Plain);
    }
    table.print(out);
    out << '\n';
  }

  void printSource(const View &view, const AnnotatedFunction &function,
                   std::ostream &out) const {
    const std::vector<std::string> source = readSourceLines(function.file);
    const Frame &frame = view.profile.frames()[function.function];
    std::uint32_t first = function.lines.begin()->first,
                  last = function.lines.rbegin()->first;
    if (frame.file == function.file && frame.line)
      first = std::min(first, frame.line);
    std::vector<Row> rows;
    const auto add = [&](std::uint32_t number, const LineCost &cost) {
      rows.push_back(
          {cost.value,
           {cost.executions ? grouped(*cost.executions) : "",
            std::to_string(number),
            number <= source.size() ? withoutTabs(source[number - 1]) : ""}});
    };
    if (last > source.size()) {
      printWarning(function.file + " cannot be read, or has changed");
      for (const auto &[number, cost] : function.lines)
        add(number, cost);
    } else {
      for (std::uint32_t number = first; number <= last; ++number)
        add(number, function.lines.contains(number) ? function.lines.at(number)
                                                    : LineCost());
    }
    printListing(view,
                 view.name(function.function) + " in " +
                     std::string(baseName(function.file)),
                 function.value, {"executions", "line", "source"}, rows, out);
  }

  void printAssembly(const View &view, std::size_t index,
                     std::ostream &out) const {
    const SampledSymbol &symbol = Symbols[index];
    std::vector<Row> rows;
    for (const MachineInstruction &instruction : Listings[index])
      rows.push_back(
          {valueAt(symbol, instruction),
           {instruction.line ? fmt::format("{}:{}", baseName(instruction.file),
                                           instruction.line)
                             : "",
            fmt::format("{:x}", instruction.address), instruction.text}});
    printListing(view,
                 shortName({.name = symbol.symbol}) + " in " +
                     std::string(baseName(symbol.module)),
                 symbol.value, {"line", "address", "instruction"}, rows, out);
  }

  static Value valueAt(const SampledSymbol &symbol,
                       const MachineInstruction &instruction) {
    const auto found = symbol.byAddress.find(instruction.address);
    return found == symbol.byAddress.end() ? 0 : found->second;
  }

  void print(const View &view, std::ostream &out) override {
    View(view.profile, Shown, {}).printHeader(out);
    for (std::size_t index = 0; index < Listings.size(); ++index)
      printAssembly(view, index, out);
    for (const AnnotatedFunction &function :
         std::span(Functions).first(Limit.of(Functions.size())))
      printSource(view, function, out);
    Limit.printRest(out, Functions.size() + Symbols.size(), "function");
  }

  void write(const View &view, JsonWriter &json) override {
    json.field("by_line", view.profile.metrics()[Shown].name);
    json.objects("functions", Functions,
                 [&](const AnnotatedFunction &function) {
                   json.field("name", view.name(function.function));
                   json.field("file", function.file);
                   json.field("self", function.value);
                   json.objects("lines", function.lines, [&](const auto &line) {
                     json.field("line", line.first);
                     json.field("self", line.second.value);
                     if (line.second.executions)
                       json.field("executions", *line.second.executions);
                   });
                 });
    json.objects(
        "symbols", Listings,
        [&](const std::vector<MachineInstruction> &listing) {
          const SampledSymbol &symbol = Symbols[&listing - Listings.data()];
          json.field("name", symbol.symbol);
          json.field("self", symbol.value);
          json.objects("instructions", listing,
                       [&](const MachineInstruction &instruction) {
                         json.field("address", instruction.address);
                         json.field("text", instruction.text);
                         json.field("file", instruction.file);
                         json.field("line", instruction.line);
                         json.field("self", valueAt(symbol, instruction));
                       });
        });
  }

  std::string Pattern;
  bool Assembly = false;
  RowLimit Limit{2};
  MetricId Shown;
  Value Total = 0;
  std::vector<AnnotatedFunction> Functions;
  std::vector<SampledSymbol> Symbols;
  std::vector<std::vector<MachineInstruction>> Listings;
};

const Register<Annotate> Entry(
    {Topic::Measuring, "annotate",
     "Source or assembly, with the cost of each line",
     R"(Shows the heaviest functions, from the source files as they are now. Time is by line in
every mode; --bough-mode=lines adds how often each line ran. A sample tends to fall on the
instruction after the slow one.

  bough annotate
  bough annotate --function parse --focus load_config
  bough annotate --asm -n 1)"});

} // namespace
} // namespace bough::cli
