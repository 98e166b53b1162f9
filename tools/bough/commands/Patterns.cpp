#include "SharingCommand.h"
#include "views/PatternDetails.h"

namespace bough::cli {
namespace {

using namespace sharing;

std::string percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

class PatternsCommand
    : public SharingCommand<views::PatternDetails, views::patternDetails> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  void print(const views::PatternDetails &patterns, const Presenter &show,
             std::ostream &out) override {
    const Findings &found = patterns.found;
    printHeader(patterns, out);
    if (!patterns.limitation.empty())
      return;
    const auto &[pattern, closest, confidence, evidence] = found.program;
    out << "Pattern: " << styled(pattern, Style::Bold, out);
    if (pattern != Unknown)
      out << fmt::format(" (confidence {})", percent(confidence));
    else if (confidence >= 0.1)
      out << fmt::format(" (the closest is {}, at {})", closest,
                         percent(confidence));
    out << '\n' << evidence << '\n';

    printPhases(patterns, show, out);
    printLoops(patterns, show, out);
    if (found.pipeline)
      printPipeline(*found.pipeline, out);
    else if (found.masterWorker)
      printMasterWorker(*found.masterWorker, out);
    else if (patterns.isUnstructured)
      out << "\nThe threads form no pipeline and have no master.\n";
  }

  static void printPhases(const views::Patterns &patterns,
                          const Presenter &show, std::ostream &out) {
    const std::vector<Phase> &phases = patterns.found.phases;
    if (phases.empty())
      return;
    out << fmt::format("\nIt has {}, which differ:\n",
                       counted(phases.size(), "phase"));
    for (const auto &[frame, bytes, work, verdict] : phases)
      out << fmt::format(
          "  {} is {} (confidence {}), with {} of the traffic{}.\n    {}\n",
          show.loopName(frame), styled(verdict.pattern, Style::Bold, out),
          percent(verdict.confidence), percent(double(bytes) / patterns.bytes),
          work > 0 ? " and " + percent(work) + " of the work" : "",
          verdict.evidence);
  }

  void printLoops(const views::Patterns &patterns, const Presenter &show,
                  std::ostream &out) const {
    const Findings &found = patterns.found;
    if (found.loops.empty())
      return;
    Table table({"bytes", "", "pattern", "confidence", "loop"});
    for (const auto &[loop, bytes, verdict] : Limit.first(found.loops)) {
      table.add({formatBytes(bytes), formatShare(bytes, patterns.bytes),
                 std::string(verdict.pattern),
                 verdict.pattern == Unknown ? "" : percent(verdict.confidence),
                 show.loopName(loop)});
    }
    out << '\n';
    table.print(out);
    Limit.printRest(out, found.loops.size(), "loop");
  }

  static void printPipeline(const Pipeline &pipeline, std::ostream &out) {
    out << fmt::format("\nA pipeline of {}; {} of its traffic flows forward.\n",
                       counted(pipeline.stages.size(), "stage"),
                       percent(pipeline.forwardShare));
    Table table({"stage", "to next", "cpu a thread", "threads"});
    for (std::size_t index = 0; index < pipeline.stages.size(); ++index) {
      const Stage &stage = pipeline.stages[index];
      table.add({std::to_string(index),
                 stage.bytesToNext ? formatBytes(stage.bytesToNext) : "",
                 stage.cpuNanos ? formatNanos(stage.nanosPerThread()) : "",
                 describeThreads(stage.threads)},
                index == pipeline.bottleneck ? Style::Bold : Style::Plain);
    }
    table.print(out);
    if (pipeline.bottleneck)
      out << fmt::format("Stage {} is the bottleneck. Balance is {}; even "
                         "stages could run {:.2f} times as fast.\n",
                         *pipeline.bottleneck, percent(pipeline.balance),
                         pipeline.speedUp());
  }

  void printMasterWorker(const MasterWorker &found, std::ostream &out) const {
    out << fmt::format(
        "\nThread {} is the master of {}: {} out, {} back, balance {}.\n",
        found.master, counted(found.workers.size(), "worker"),
        formatBytes(found.bytesOut), formatBytes(found.bytesBack),
        percent(found.balance));
    Table table({"out", "back", "worker"});
    for (const Worker &worker : Limit.first(found.workers))
      table.add({formatBytes(worker.bytesOut), formatBytes(worker.bytesBack),
                 std::to_string(worker.thread)});
    table.print(out);
    Limit.printRest(out, found.workers.size(), "worker");
  }

  RowLimit Limit;
};

const Register<PatternsCommand> Entry(
    {Topic::Viewing, "patterns",
     "The parallel pattern of a program and its loops",
     R"(Needs a program built with --bough-mode=sharing. A classifier names one of
structured-grid, linear-algebra, spectral, n-body, master-worker, pipeline,
reduction and independent, or says unknown, and gives its evidence. Then come
the phases if they differ, the loops, and the stages of a pipeline or the
workers of a master.

  bough patterns
  bough patterns --focus solve)"});

} // namespace
} // namespace bough::cli
