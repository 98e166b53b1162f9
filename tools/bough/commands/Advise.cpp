#include "ViewCommand.h"
#include "bough/views/Advice.h"
#include "model/Descriptions.h"

#include <fmt/format.h>

namespace bough::cli {
namespace {

class Advise : public ViewCommand<views::Advice> {
  void declareOwn(Options &options) override {
    options.each(
        "--remarks", "PATH",
        [&](const std::string &path) { Remarks.push_back(path); },
        "A file of -fsave-optimization-record, or a folder of them");
    Limit.declare(options);
  }

  views::Advice read(const Inputs &inputs) override {
    return views::advise(inputs.load(), inputs.selection(), Remarks);
  }

  void print(const views::Advice &advice, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out);
    for (const views::Advice::Finding &finding : Limit.first(advice.findings))
      out << styled(printable(finding.file.empty()
                                  ? finding.kind
                                  : fmt::format("{}:{}: {}",
                                                baseName(finding.file),
                                                finding.line, finding.kind)),
                    Style::Bold, out)
          << fmt::format(" (could save about {:.0f}% of the time, {})\n  in ",
                         100 * finding.share, formatNanos(finding.gain))
          << printable(show.path(finding.context)) << "\n  "
          << printable(finding.evidence) << "\n  Try: " << finding.remedy
          << ".\n\n";
    Limit.printRest(out, advice.findings.size(), "finding");
    if (advice.findings.empty())
      out << "Nothing to advise.\n";
    for (const auto &[metric, what] :
         {std::pair(metrics::Allocations, "allocations"),
          {metrics::Waited, "locks"}})
      if (!show.profile.findMetric(metric.name))
        out << "For advice on " << what << ", " << howToMeasure(metric.name)
            << ".\n";
    if (Remarks.empty())
      out << "For advice on vectorization, give --remarks; see --help.\n";
  }

  std::vector<std::string> Remarks;
  RowLimit Limit{5};
};

const Register<Advise> Entry(
    {Topic::Measuring, "advise", "What to try in the hottest contexts",
     R"(Looks for frequent allocation, a contended lock, a tiny hot function that was not
inlined, and a hot loop that was not vectorized, and estimates what a remedy could
save. The last needs the remarks of a build without Bough:

  clang -O2 -fsave-optimization-record -c app.c
  bough record --with memory,locks -- ./app
  bough advise --remarks .)"});

} // namespace
} // namespace bough::cli
