#include "sharing/Sharing.h"
#include "SharingView.h"
#include "support/Text.h"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <ostream>
#include <ranges>

namespace bough::cli {
namespace {

using namespace sharing;

std::string describe(const SourceLine &source) {
  if (source.file.empty())
    return "[unknown]";
  std::string file(baseName(source.file));
  return source.line ? fmt::format("{}:{}", file, source.line) : file;
}

void writeLine(JsonWriter &json, const SourceLine &source) {
  json.field("file", source.file);
  json.field("line", source.line);
}

void writeMatrix(JsonWriter &json, std::string_view key, const Matrix &matrix) {
  json.key(key).array([&] {
    for (const auto &row : matrix)
      json.array([&] {
        for (Value bytes : row)
          json.value(bytes);
      });
  });
}

/// A spreadsheet must not take a name for a formula.
std::string csvField(std::string_view text) {
  std::string field = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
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

class SharingCommand : public SharingView {
  void declareOwn(Options &options) override {
    options.flag("--csv", Csv, "Write the matrices of all contexts as CSV");
    Limit.rows = 12;
    Limit.declare(options);
  }

  void print(const View &view, std::ostream &out) override {
    if (Csv)
      return printCsv(view, out);
    printHeader(view, out);
    if (Shared.threads < 2)
      return;
    if (Shared.program.bytes == 0) {
      out << "No thread read what another had written.\n";
    } else {
      const Matrix matrix = Shared.program.matrix(Shared.threads);
      printHeatMap(matrix, out);
      printImbalance(matrix, out);
      printContexts(view, out);
      printLines(Shared.producers, "produced at", out);
      printLines(Shared.consumers, "consumed at", out);
    }
    printFalseSharing(out);
  }

  static void printImbalance(const Matrix &matrix, std::ostream &out) {
    const std::vector<unsigned> active = matrix.activeThreads();
    const unsigned busiest = std::ranges::max(
        active, {}, [&](unsigned thread) { return matrix.load(thread); });
    out << fmt::format("\nImbalance {:.0f}%: thread {} moves the most, {}.\n",
                       100 * matrix.imbalance(), busiest,
                       formatBytes(matrix.load(busiest)));
  }

  /// The heaviest contexts, each under its parent.
  void printContexts(const View &view, std::ostream &out) const {
    const auto bytes = [&](ContextId context) {
      return Shared.contexts.at(context).inclusive.bytes;
    };
    std::vector<ContextId> heaviest;
    heaviest.reserve(Shared.contexts.size());
    for (const auto &[context, traffic] : Shared.contexts)
      heaviest.push_back(context);
    std::ranges::stable_sort(heaviest, std::greater(), bytes);
    heaviest.resize(Limit.of(heaviest.size()));
    std::map<ContextId, std::vector<ContextId>> children;
    for (ContextId context : heaviest)
      children[view.profile.parent(context)].push_back(context);

    Table table({"inclusive", "", "self", "imbalance", "read in"});
    std::vector<std::pair<ContextId, std::size_t>> pending{{Root, 0}};
    while (!pending.empty()) {
      const auto [context, depth] = pending.back();
      pending.pop_back();
      for (const ContextId child : std::views::reverse(children[context]))
        pending.emplace_back(child, depth + 1);
      if (context == Root)
        continue;
      const auto &[self, inclusive] = Shared.contexts.at(context);
      table.add(
          {formatBytes(inclusive.bytes),
           formatShare(inclusive.bytes, Shared.program.bytes),
           self.bytes ? formatBytes(self.bytes) : "",
           fmt::format("{:.0f}%",
                       100 * inclusive.matrix(Shared.threads).imbalance()),
           std::string(2 * (depth - 1), ' ') + view.name(context)});
    }
    out << '\n';
    table.print(out);
    Limit.printRest(out, Shared.contexts.size(), "context");
  }

  /// These lists get a third of the rows each.
  std::size_t shortLimit(std::size_t count) const {
    return RowLimit{(Limit.rows + 2) / 3}.of(count);
  }

  void printLines(std::span<const LineTraffic> lines, const char *heading,
                  std::ostream &out) const {
    Table table({"bytes", "", heading});
    for (const auto &[line, bytes] : lines.first(shortLimit(lines.size())))
      table.add({formatBytes(bytes), formatShare(bytes, Shared.program.bytes),
                 describe(line)});
    out << '\n';
    table.print(out);
  }

  void printFalseSharing(std::ostream &out) const {
    const std::span pairs(Shared.falseSharing);
    if (pairs.empty()) {
      out << "\nNo false sharing was found.\n";
      return;
    }
    out << '\n'
        << styled("False sharing", Style::Yellow, out)
        << ": threads work on different bytes of one cache line.\n";
    const std::size_t shown = shortLimit(pairs.size());
    Table table({"accesses", "threads", "at"});
    for (const FalseSharing &pair : pairs.first(shown))
      table.add(
          {grouped(pair.accesses),
           describeThreads({pair.threads.begin(), pair.threads.end()}),
           describe(pair.first) + (pair.first == pair.second
                                       ? ""
                                       : " and " + describe(pair.second))});
    table.print(out);
    if (shown < pairs.size())
      out << fmt::format("and {} more\n", pairs.size() - shown);
  }

  void printCsv(const View &view, std::ostream &out) const {
    const auto printRows = [&](const std::string &path, const Traffic &self,
                               const Traffic &inclusive) {
      const Matrix own = self.matrix(Shared.threads);
      const Matrix all = inclusive.matrix(Shared.threads);
      for (unsigned writer = 0; writer < all.size(); ++writer)
        for (unsigned reader = 0; reader < all.size(); ++reader)
          if (all[writer][reader])
            out << fmt::format("{},{},{},{},{}\n", path, writer, reader,
                               all[writer][reader], own[writer][reader]);
    };
    out << "context,writer,reader,inclusive,self\n";
    printRows("", {}, Shared.program);
    for (const auto &[context, traffic] : Shared.contexts)
      printRows(csvField(view.path(context, SIZE_MAX)), traffic.self,
                traffic.inclusive);
  }

  void write(const View &view, JsonWriter &json) override {
    writeHeader(json);
    const Matrix matrix = Shared.program.matrix(Shared.threads);
    writeMatrix(json, "matrix", matrix);
    json.field("imbalance", matrix.imbalance());
    json.objects("contexts", Shared.contexts, [&](const auto &entry) {
      const auto &[self, inclusive] = entry.second;
      const Matrix all = inclusive.matrix(Shared.threads);
      view.writeFrame(json, view.profile.frameId(entry.first));
      view.writePath(json, entry.first);
      json.field("self", self.bytes);
      json.field("inclusive", inclusive.bytes);
      json.field("imbalance", all.imbalance());
      writeMatrix(json, "matrix", all);
      writeMatrix(json, "self_matrix", self.matrix(Shared.threads));
    });
    const auto writeTraffic = [&](const LineTraffic &traffic) {
      writeLine(json, traffic.line);
      json.field("bytes", traffic.bytes);
    };
    json.objects("producers", Shared.producers, writeTraffic);
    json.objects("consumers", Shared.consumers, writeTraffic);
    json.objects("false_sharing", Shared.falseSharing,
                 [&](const FalseSharing &pair) {
                   json.objects("lines", std::array{pair.first, pair.second},
                                [&](auto &line) { writeLine(json, line); });
                   json.list("threads", pair.threads);
                   json.field("accesses", pair.accesses);
                 });
  }

  bool Csv = false;
  RowLimit Limit;
};

const Register<SharingCommand> Entry(
    {Topic::Viewing, "sharing", "Which threads pass data to which, and where",
     R"(Needs a program built with --bough-mode=sharing. A byte counts when a thread
first reads what another has written, and is charged to the context that reads.
Threads are numbered in order of creation, from the main thread's 0.

  bough sharing
  bough sharing --focus 'loop@solver.c:40'     the heat map of one loop
  bough sharing --csv > sharing.csv)"});

} // namespace
} // namespace bough::cli
