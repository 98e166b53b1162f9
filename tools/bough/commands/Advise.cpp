#include "View.h"
#include "measure/Advice.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

class Advise : public ViewCommand {
  void declareOwn(Options &options) override {
    options.each(
        "--remarks", "PATH",
        [&](const std::string &path) { Remarks.push_back(path); },
        "A file of -fsave-optimization-record, or a folder of them");
    Limit.declare(options);
  }
  const Metric *subject() const override { return &metrics::Cpu; }
  SystemFrames systemFrames() const override { return SystemFrames::Show; }

  void prepare(const View &view) override {
    Findings = advise(view.profile, readMissedLoops(Remarks));
  }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    for (const Finding &finding :
         std::span(Findings).first(Limit.of(Findings.size())))
      out << styled(printable(fmt::format("{}:{}: {}", baseName(finding.file),
                                          finding.line, finding.kind)),
                    Style::Bold, out)
          << fmt::format(" ({:.0f}% of the time)\n  in ", 100 * finding.share)
          << printable(view.path(finding.context)) << "\n  "
          << printable(finding.evidence) << "\n  Try: " << finding.remedy
          << ".\n\n";
    Limit.printRest(out, Findings.size(), "finding");
    if (Findings.empty())
      out << "Nothing to advise.\n";
    for (const auto &[metric, what] :
         {std::pair(metrics::Allocations, "allocations"),
          {metrics::Waited, "locks"}})
      if (!view.profile.findMetric(metric.name))
        out << "For advice on " << what << ", " << howToMeasure(metric.name)
            << ".\n";
    if (Remarks.empty())
      out << "For advice on vectorization, give --remarks; see --help.\n";
  }

  void write(const View &view, JsonWriter &json) override {
    json.objects("findings", Findings, [&](const Finding &finding) {
      json.field("kind", finding.kind);
      json.field("file", finding.file);
      json.field("line", finding.line);
      view.writePath(json, finding.context);
      json.field("share", finding.share);
      json.field("evidence", finding.evidence);
      json.field("remedy", finding.remedy);
    });
  }

  std::vector<std::string> Remarks;
  RowLimit Limit{5};
  std::vector<Finding> Findings;
};

const Register<Advise> Entry(
    {Topic::Measuring, "advise", "What to try in the hottest contexts",
     R"(Looks for allocation in a hot loop, a contended lock, a tiny hot function that was not
inlined, and a hot loop that was not vectorized. The last needs the remarks of a build
without Bough:

  clang -O2 -fsave-optimization-record -c app.c
  bough record --with memory,locks -- ./app
  bough advise --remarks .)"});

} // namespace
} // namespace bough::cli
