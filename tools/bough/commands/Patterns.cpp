#include "sharing/Patterns.h"
#include "SharingView.h"
#include "support/Text.h"

#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

using namespace sharing;

std::string percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

void writeVerdict(JsonWriter &json, const Verdict &verdict) {
  json.field("pattern", verdict.pattern);
  json.field("confidence", verdict.confidence);
  if (verdict.pattern == Unknown && !verdict.closest.empty())
    json.field("closest", verdict.closest);
}

void writePipeline(JsonWriter &json, const Pipeline &pipeline) {
  json.objects("stages", pipeline.stages, [&](const Stage &stage) {
    json.list("threads", stage.threads);
    json.field("bytes_to_next", stage.bytesToNext);
    json.field("cpu", stage.cpuNanos);
  });
  json.field("forward_share", pipeline.forwardShare);
  if (pipeline.bottleneck) {
    json.field("bottleneck", *pipeline.bottleneck);
    json.field("balance", pipeline.balance);
    json.field("speedup", pipeline.speedUp());
  }
}

void writeMasterWorker(JsonWriter &json, const MasterWorker &found) {
  json.field("master", found.master);
  json.objects("workers", found.workers, [&](const Worker &worker) {
    json.field("thread", worker.thread);
    json.field("bytes_out", worker.bytesOut);
    json.field("bytes_back", worker.bytesBack);
  });
  json.field("bytes_out", found.bytesOut);
  json.field("bytes_back", found.bytesBack);
  json.field("balance", found.balance);
}

class PatternsCommand : public SharingView {
  void declareOwn(Options &options) override { Limit.declare(options); }

  void prepare(const View &view) override {
    Found = findPatterns(view.profile, Shared);
  }

  void print(const View &view, std::ostream &out) override {
    printHeader(view, out);
    if (!Shared.limitation().empty())
      return;
    const auto &[pattern, closest, confidence] = Found.program;
    out << "Pattern: " << styled(pattern, Style::Bold, out);
    if (closest.empty())
      out << " (it takes four threads that work together to tell)\n";
    else if (pattern == Unknown)
      out << fmt::format(" (the closest is {}, at {})\n", closest,
                         percent(confidence));
    else
      out << fmt::format(" (confidence {})\n", percent(confidence));

    printLoops(view, out);
    if (Found.pipeline)
      printPipeline(*Found.pipeline, out);
    else if (Found.masterWorker)
      printMasterWorker(*Found.masterWorker, out);
    else
      out << "\nThe threads form no pipeline and have no master.\n";
  }

  void printLoops(const View &view, std::ostream &out) const {
    if (Found.loops.empty())
      return;
    Table table({"bytes", "", "pattern", "confidence", "loop"});
    for (const auto &[loop, bytes, verdict] :
         std::span(Found.loops).first(Limit.of(Found.loops.size()))) {
      const FrameId owner = view.profile.frames()[loop].owner;
      table.add({formatBytes(bytes), formatShare(bytes, Shared.program.bytes),
                 std::string(verdict.pattern),
                 verdict.pattern == Unknown ? "" : percent(verdict.confidence),
                 view.name(loop) + (owner ? " in " + view.name(owner) : "")});
    }
    out << '\n';
    table.print(out);
    Limit.printRest(out, Found.loops.size(), "loop");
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
                 stage.cpuNanos
                     ? formatValue(stage.nanosPerThread(), metrics::Cpu)
                     : "",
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
    for (const Worker &worker :
         std::span(found.workers).first(Limit.of(found.workers.size())))
      table.add({formatBytes(worker.bytesOut), formatBytes(worker.bytesBack),
                 std::to_string(worker.thread)});
    table.print(out);
    Limit.printRest(out, found.workers.size(), "worker");
  }

  void write(const View &view, JsonWriter &json) override {
    writeHeader(json);
    writeVerdict(json, Found.program);
    json.objects("loops", Found.loops, [&](const LoopPattern &loop) {
      view.writeFrame(json, loop.loop);
      if (const FrameId owner = view.profile.frames()[loop.loop].owner)
        json.field("function", view.name(owner));
      json.field("bytes", loop.bytes);
      writeVerdict(json, loop.verdict);
    });
    const auto writeIfFound = [&](const char *key, const auto &found,
                                  auto writeFields) {
      if (found)
        json.key(key).object([&] { writeFields(json, *found); });
      else
        json.key(key).null();
    };
    writeIfFound("pipeline", Found.pipeline, writePipeline);
    writeIfFound("master_worker", Found.masterWorker, writeMasterWorker);
  }

  RowLimit Limit;
  Findings Found;
};

const Register<PatternsCommand> Entry(
    {Topic::Viewing, "patterns",
     "The parallel pattern of a program and its loops",
     R"(Needs a program built with --bough-mode=sharing. A classifier names one of
structured-grid, linear-algebra, spectral, n-body, master-worker, pipeline,
reduction and independent, or says unknown. Two detectors then look for the
stages of a pipeline and for a master with its workers.

  bough patterns
  bough patterns --focus solve)"});

} // namespace
} // namespace bough::cli
