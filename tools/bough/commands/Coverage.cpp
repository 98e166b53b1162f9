#include "Reading.h"
#include "bough/IO.h"
#include "bough/Names.h"
#include "measure/Lines.h"
#include "support/JsonWriter.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

using Files = std::map<std::string, FileCoverage>;

std::size_t linesRun(const FileCoverage &file) {
  return std::ranges::count_if(
      file.lines, [](const auto &line) { return line.second > 0; });
}

std::size_t functionsRun(const FileCoverage &file) {
  return std::ranges::count_if(
      file.functions, [](const auto &function) { return function.calls > 0; });
}

/// "3-5, 9": a range spans the lines without code in it.
std::string missedRanges(const FileCoverage &file) {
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

void writeLcov(const Files &files, std::ostream &out) {
  for (const auto &[path, file] : files) {
    out << "SF:" << printable(path) << '\n';
    for (const FileCoverage::Function &function : file.functions)
      out << "FN:" << function.line << ',' << printable(function.name) << '\n';
    for (const FileCoverage::Function &function : file.functions)
      out << "FNDA:" << function.calls << ',' << printable(function.name)
          << '\n';
    out << "FNF:" << file.functions.size() << "\nFNH:" << functionsRun(file)
        << '\n';
    for (const auto &[line, count] : file.lines)
      out << "DA:" << line << ',' << count << '\n';
    out << "LF:" << file.lines.size() << "\nLH:" << linesRun(file)
        << "\nend_of_record\n";
  }
}

void writeJson(const Files &files, std::ostream &out) {
  JsonWriter json(out);
  json.object([&] {
    json.objects("files", files, [&](const auto &entry) {
      json.field("file", entry.first);
      json.objects("functions", entry.second.functions,
                   [&](const FileCoverage::Function &function) {
                     json.field("name", fullName({.name = function.name}));
                     json.field("line", function.line);
                     json.field("calls", function.calls);
                   });
      json.objects("lines", entry.second.lines, [&](const auto &line) {
        json.field("line", line.first);
        json.field("executions", line.second);
      });
    });
  });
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
    const Files files = coverage(Sources.read(), SystemHeaders);
    replaceFile(Output, [&](std::ostream &out) {
      if (Json || Format == "json")
        writeJson(files, out);
      else if (Format == "lcov")
        writeLcov(files, out);
      else
        print(files, out);
    });
    return Done;
  }

  void print(const Files &files, std::ostream &out) const {
    std::size_t lines = 0, run = 0, missedFunctions = 0, shown = 0;
    Table summary(
        {"lines", "ran", "functions", "ran", "file: lines that never ran"});
    Table unused({"place", "function that never ran"});
    for (const auto &[path, file] : files) {
      lines += file.lines.size();
      run += linesRun(file);
      const std::string missed = missedRanges(file);
      if (shown++ < Limit.of(SIZE_MAX))
        summary.add({grouped(file.lines.size()),
                     formatShare(linesRun(file), file.lines.size()),
                     grouped(file.functions.size()),
                     formatShare(functionsRun(file), file.functions.size()),
                     std::string(baseName(path)) +
                         (missed.empty() ? "" : ": " + missed)});
      for (const FileCoverage::Function &function : file.functions)
        if (function.calls == 0 && missedFunctions++ < Limit.of(SIZE_MAX))
          unused.add({fmt::format("{}:{}", baseName(path), function.line),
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
  Inputs Sources{SystemFrames::Show};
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
