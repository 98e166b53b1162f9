#include "SharingCommand.h"
#include "support/Text.h"

#include <algorithm>
#include <ranges>

namespace bough::cli {
namespace {

using views::Sharing;
using Matrix = std::vector<std::vector<Value>>;

std::string describe(const Sharing::Line &source) {
  if (source.file.empty())
    return "[unknown]";
  std::string file(baseName(source.file));
  return source.line ? fmt::format("{}:{}", file, source.line) : file;
}

/// A spreadsheet must not take a name for a formula.
std::string csvField(std::string_view text) {
  std::string field = trim(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (char c : printable(text))
    field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

/// Above this many threads, a cell has room only for its shade.
constexpr std::size_t MostWithFigures = 8;

void printHeatMap(const Matrix &matrix, std::ostream &out) {
  constexpr const char *Shades[] = {"░", "▒", "▓", "█"};
  Value most = 0;
  for (const auto &row : matrix)
    most = std::max(most, std::ranges::max(row));
  const bool figures = matrix.size() <= MostWithFigures;
  const std::size_t width = figures ? 11 : matrix.size() <= 36 ? 2 : 1;
  const std::size_t labelEvery = figures ? 1 : 4;

  std::string labels;
  for (std::size_t reader = 0; reader < matrix.size(); reader += labelEvery)
    labels += figures ? fmt::format("{:>11}", reader)
                      : fmt::format("{:<{}}", reader, width * labelEvery);
  out << styled("from\\to " + std::string(trimEnd(labels)), Style::Faint, out)
      << '\n';
  for (std::size_t writer = 0; writer < matrix.size(); ++writer) {
    std::string row = fmt::format("{:>7} ", writer);
    for (Value bytes : matrix[writer]) {
      const std::string shade =
          bytes ? Shades[std::min(3, int(4.0 * bytes / most))] : "·";
      if (figures)
        row += fmt::format("{:>9} {}", bytes ? formatBytes(bytes) : "", shade);
      else
        row += shade + (width == 1 ? "" : bytes ? shade : " ");
    }
    out << trimEnd(row) << '\n';
  }
  if (!figures)
    out << styled("        █ is up to " + formatBytes(most) +
                      "; ▓ ▒ ░ are up to ¾, ½ and ¼ of that",
                  Style::Faint, out)
        << '\n';
}

class ShowSharing : public SharingCommand<Sharing, views::sharing> {
  void declareOwn(Options &options) override {
    options.flag("--csv", Csv, "Write the matrices of all contexts as CSV");
    Limit.rows = 12;
    Limit.declare(options);
  }

  void print(const Sharing &shared, const Presenter &show,
             std::ostream &out) override {
    if (Csv)
      return printCsv(shared, show, out);
    printHeader(shared, out);
    if (shared.threads < 2)
      return;
    if (const Sharing::Traffic &all = shared.program; all.bytes == 0) {
      out << "No thread read what another had written.\n";
    } else {
      printHeatMap(all.matrix(shared.threads), out);
      out << fmt::format("\nImbalance {:.0f}%: thread {} moves the most, {}.\n",
                         100 * all.imbalance, all.busiest,
                         formatBytes(all.busiestLoad));
      printContexts(shared, show, out);
      printLines(shared.producers, all.bytes, "produced at", out);
      printLines(shared.consumers, all.bytes, "consumed at", out);
    }
    printFalseSharing(shared.falseSharing, out);
  }

  /// The heaviest contexts, each under its parent.
  void printContexts(const Sharing &shared, const Presenter &show,
                     std::ostream &out) const {
    using Row = const Sharing::Context *;
    std::vector<Row> heaviest;
    for (const Sharing::Context &row : shared.contexts)
      heaviest.push_back(&row);
    std::ranges::stable_sort(heaviest, std::greater(),
                             [](Row row) { return row->inclusive.bytes; });
    std::map<ContextId, std::vector<Row>> children;
    for (Row row : Limit.first(heaviest))
      children[show.profile.parent(row->context)].push_back(row);

    std::vector<std::pair<Row, std::size_t>> pending;
    const auto queueChildren = [&](ContextId parent, std::size_t depth) {
      for (Row child : std::views::reverse(children[parent]))
        pending.emplace_back(child, depth);
    };
    Table table({"inclusive", "", "self", "imbalance", "read in"});
    for (queueChildren(Root, 0); !pending.empty();) {
      const auto [row, depth] = pending.back();
      pending.pop_back();
      const auto &[context, self, inclusive] = *row;
      queueChildren(context, depth + 1);
      table.add({formatBytes(inclusive.bytes),
                 formatShare(inclusive.bytes, shared.bytes),
                 self.bytes ? formatBytes(self.bytes) : "",
                 fmt::format("{:.0f}%", 100 * inclusive.imbalance),
                 std::string(2 * depth, ' ') + show.name(context)});
    }
    out << '\n';
    table.print(out);
    Limit.printRest(out, shared.contexts.size(), "context");
  }

  /// These lists get a third of the rows each.
  std::size_t shortLimit(std::size_t count) const {
    return RowLimit{(Limit.rows + 2) / 3}.of(count);
  }

  void printLines(std::span<const std::pair<Sharing::Line, Value>> lines,
                  Value total, const char *heading, std::ostream &out) const {
    Table table({"bytes", "", heading});
    for (const auto &[line, bytes] : lines.first(shortLimit(lines.size())))
      table.add(
          {formatBytes(bytes), formatShare(bytes, total), describe(line)});
    out << '\n';
    table.print(out);
    RowLimit{shortLimit(lines.size())}.printRest(out, lines.size(), "line");
  }

  void printFalseSharing(std::span<const Sharing::FalseSharing> pairs,
                         std::ostream &out) const {
    if (pairs.empty()) {
      out << "\nNo false sharing was found.\n";
      return;
    }
    out << '\n'
        << styled("False sharing", Style::Yellow, out)
        << ": threads work on different bytes of one cache line.\n";
    const std::size_t shown = shortLimit(pairs.size());
    Table table({"accesses", "threads", "at"});
    for (const Sharing::FalseSharing &pair : pairs.first(shown))
      table.add(
          {grouped(pair.accesses), describeThreads(pair.threads),
           describe(pair.first) + (pair.first == pair.second
                                       ? ""
                                       : " and " + describe(pair.second))});
    table.print(out);
    if (shown < pairs.size())
      out << fmt::format("and {} more\n", pairs.size() - shown);
  }

  static void printCsv(const Sharing &shared, const Presenter &show,
                       std::ostream &out) {
    const auto printRows = [&](const std::string &path,
                               const Sharing::Traffic &self,
                               const Sharing::Traffic &inclusive) {
      const Matrix own = self.matrix(shared.threads);
      const Matrix all = inclusive.matrix(shared.threads);
      for (unsigned writer = 0; writer < all.size(); ++writer)
        for (unsigned reader = 0; reader < all.size(); ++reader)
          if (all[writer][reader])
            out << fmt::format("{},{},{},{},{}\n", path, writer, reader,
                               all[writer][reader], own[writer][reader]);
    };
    out << "context,writer,reader,inclusive,self\n";
    printRows("", {}, shared.program);
    for (const auto &[context, self, inclusive] : shared.contexts)
      printRows(csvField(show.path(context, SIZE_MAX)), self, inclusive);
  }

  bool Csv = false;
  RowLimit Limit;
};

const Register<ShowSharing> Entry(
    {Topic::Viewing, "sharing", "Which threads pass data to which, and where",
     R"(Needs a program built with --bough-mode=sharing. A byte counts when a thread
first reads what another has written, and is charged to the context that reads.
Threads are numbered in order of creation, from the main thread's 0.

  bough sharing
  bough sharing --focus 'loop@solver.c:40'     the heat map of one loop
  bough sharing --csv > sharing.csv)"});

} // namespace
} // namespace bough::cli
