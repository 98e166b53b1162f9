#include "bough/views/Coverage.h"
#include "Reading.h"
#include "bough/IO.h"
#include "bough/Names.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <ostream>

namespace bough::cli {
namespace {

using File = views::Coverage::File;

/// "3-5, 9": a range spans the lines without code in it.
std::string missedRanges(const File &file) {
  std::vector<std::string> ranges;
  for (auto line = file.lines.begin(); line != file.lines.end();) {
    const auto end = std::find_if(line, file.lines.end(), [](const auto &next) {
      return next.second > 0;
    });
    if (end != line && std::prev(end) == line)
      ranges.push_back(std::to_string(line->first));
    else if (end != line)
      ranges.push_back(
          fmt::format("{}-{}", line->first, std::prev(end)->first));
    line = end == line ? std::next(line) : end;
  }
  return join(ranges, ", ");
}

class Coverage : public Command {
  void declare(Options &options) override {
    options.choice("-f,--format", {"text", "lcov", "json"}, Format, "Write");
    options.flag("--json", Json, "The same as --format json");
    options.text("-o,--output", "FILE", Output, "Default: standard output");
    options.flag("--system-headers", SystemHeaders,
                 "Include functions from system headers");
    Limit.declare(options);
    Sources.declare(options);
  }

  int run() override {
    const views::Coverage found =
        views::coverage(Sources.load(), Sources.selection(), SystemHeaders);
    printWarnings(found.profile.metadata());
    replaceFile(Output, [&](std::ostream &out) {
      if (Json || Format == "json")
        writeJson(out, found);
      else if (Format == "lcov")
        writeLcov(out, found);
      else
        print(found.files, out);
    });
    return Done;
  }

  void print(std::span<const File> files, std::ostream &out) const {
    std::size_t lines = 0, run = 0, missedFunctions = 0, shown = 0;
    Table summary(
        {"lines", "ran", "functions", "ran", "file: lines that never ran"});
    Table unused({"place", "function that never ran"});
    for (const File &file : files) {
      lines += file.lines.size();
      run += file.linesRun();
      const std::string missed = missedRanges(file);
      if (shown++ < Limit.of(SIZE_MAX))
        summary.add({grouped(file.lines.size()),
                     formatShare(file.linesRun(), file.lines.size()),
                     grouped(file.functions.size()),
                     formatShare(file.functionsRun(), file.functions.size()),
                     std::string(baseName(file.path)) +
                         (missed.empty() ? "" : ": " + missed)});
      for (const views::Coverage::Function &function : file.functions)
        if (function.calls == 0 && missedFunctions++ < Limit.of(SIZE_MAX))
          unused.add({fmt::format("{}:{}", baseName(file.path), function.line),
                      shortName({.name = function.name})});
    }
    out << styled(
               fmt::format("{} of {} lines ran", grouped(run), grouped(lines)),
               Style::Bold, out)
        << " (" << formatShare(run, lines) << ")\n\n";
    summary.print(out);
    Limit.printRest(out, files.size(), "file");
    if (!unused.empty())
      out << '\n';
    unused.print(out);
    Limit.printRest(out, missedFunctions, "function");
  }

  std::string Format = "text", Output = "-";
  bool Json = false, SystemHeaders = false;
  RowLimit Limit{15};
  Inputs Sources{views::Coverage::UsualSystem};
};

const Register<Coverage> Entry(
    {Topic::Measuring, "coverage",
     "Functions and lines that never ran (--bough-mode=lines)",
     R"(Covers what the compiler generated code for, in the modules that were loaded. Inline and
static functions that nothing refers to have no code.

  bough coverage bough.out
  bough coverage --format lcov -o coverage.info)"});

} // namespace
} // namespace bough::cli
