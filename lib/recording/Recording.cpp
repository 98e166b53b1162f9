#include "recording/Recording.h"

#include "abi/Launchers.h"
#include "recording/CallSites.h"
#include "recording/Cost.h"
#include "recording/Creators.h"
#include "recording/Libraries.h"
#include "recording/Measures.h"
#include "recording/Runs.h"
#include "recording/Samples.h"
#include "recording/SharingReader.h"
#include "recording/Tags.h"
#include "recording/Unfinished.h"
#include "support/RunProperties.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bough {
namespace {

using namespace recording;

bool hasCollapsed(const Image &image) {
  return image.process.has(abi::CountsLost) ||
         std::ranges::any_of(image.blocks, &ImageBlock::collapsed);
}

void addWarnings(const Image &image, std::set<std::string> &warnings) {
  const Process &process = image.process;
  const std::string cause =
      process.has(abi::Confined)
          ? fmt::format("a seccomp filter kept the recording from growing by "
                        "more than 1/{} of BOUGH_MEMORY_LIMIT",
                        abi::ConfinedShare)
      : process.has(abi::FileStuck)
          ? "the recording could not grow (a full disk, or no address space?)"
          : fmt::format("the memory limit of {} MiB was reached "
                        "(BOUGH_MEMORY_LIMIT sets it)",
                        process.header.limitBytes >> 20);
  if (process.has(abi::CountsLost))
    warnings.insert(
        cause + ": contexts were collapsed, and some calls were not counted");
  else if (hasCollapsed(image))
    warnings.insert(
        cause + ": later contexts were collapsed to caller and callee, under "
                "[collapsed]; totals and the call graph's counts are exact");
  if (process.has(abi::MeasuresLost))
    warnings.insert(
        process.has(abi::LimitReached | abi::FileStuck)
            ? cause +
                  ": later timings, allocations, waits or events are missing"
            : "some timings, allocations, locks or events found no room, and "
              "are missing");
  warnOfOverflows(image, warnings);
  if (process.has(abi::ChildLost))
    warnings.insert(
        "a child process could not write a recording of its own, so its work "
        "is missing or partly counted as its parent's");
  if (process.has(abi::ThreadUnsampled))
    warnings.insert(
        "a thread could not get a timer, so its time is unattributed");
  if (process.has(abi::SamplingForbidden) && !process.has(abi::SamplingOff))
    warnings.insert(
        "a seccomp filter forbids rt_sigreturn or clock_gettime, so the time "
        "after it was installed is missing; counts are exact");
  constexpr std::string_view Split =
      "what its libraries call back, and some of their time, may stand under "
      "the wrong caller";
  if (process.has(abi::ContextIdHidden))
    warnings.insert(fmt::format("the program hides " BOUGH_CURRENT
                                ", so {}; export that symbol, or "
                                "compile with -fPIC",
                                Split));
  if (process.has(abi::ContextIdBypassed))
    warnings.insert(fmt::format(
        "the program uses RTLD_DEEPBIND, so {}; compile it with -fPIC", Split));
}

/// A thread that runs on while another ends the process may change counters
/// after the checksum has been taken.
bool endedWithOtherThreads(const Image &image) {
  const auto unfinished = std::ranges::count(image.threads, uint64_t{0},
                                             &abi::ThreadRecord::endNanos);
  const bool mainIsAmongThem =
      std::ranges::any_of(image.threads, [&](const abi::ThreadRecord &thread) {
        return !thread.endNanos && thread.tid == image.process.header.pid;
      });
  return !image.process.has(abi::Snapshot) && unfinished > mainIsAmongThem;
}

/// Sums the process images of one run.
class RunReader {
public:
  void add(const Image &image, const std::string &name) try {
    const Horizon horizon = horizonOf(image, name);
    SourceTree tree(image, builder);
    Libraries libraries(image, tree, exports, builder);
    libraries.addCalls();
    CallSites sites(image, tree, libraries);
    cost.add(image, tree, sites, builder);
    if (!image.process.has(abi::SamplingOff))
      addTime(image, tree, symbolizer, libraries, sites, builder, unseen);
    describeSampling(image.process, sampling, builder.metadata().warnings);
    sharing.add(image, tree, builder);
    addTimings(image, tree, builder);
    addLineTable(image, builder);
    addAllocations(image, tree, symbolizer, builder);
    addWaits(image, horizon, tree, symbolizer, builder);
    addCreators(image, tree, builder);
    sites.finish(builder);
    warnOfTags(image.process, builder.metadata().warnings);
    for (const auto &[number, tag] : image.tags)
      tags.emplace(tag);
    distortion.add(image);
    unfinished.add(image, tree, builder);
    for (const ImageModule &module : image.modules)
      modules[{module.path, module.buildId}] |= module.instrumented;
    addWarnings(image, builder.metadata().warnings);
    // A child that has no recording of its own goes on counting in its
    // parent's, which explains a wrong checksum.
    if (image.process.checksum == Process::Checksum::Fails &&
        !image.process.has(abi::ChildLost))
      noteChange(image, name);
    unchecked |= image.process.checksum == Process::Checksum::Withdrawn;
    collapsed |= hasCollapsed(image);
    processes.push_back(image.process);
    processes.back().header.latestNanos = horizon.nanos;
    ranks.insert(image.process.property(abi::RankProperty));
    lastName = name;
  } catch (const Error &error) {
    throw Error(name + ": " + error.what());
  }

  /// `why` names the file.
  void leaveOut(const std::string &why) { leftOut.push_back(why); }

  Profile finish() && try {
    Metadata &metadata = builder.metadata();
    symbolizer.addWarningsTo(metadata.warnings);
    for (const auto &[module, instrumented] : modules)
      metadata.modules.insert({module.first, module.second, instrumented});
    if (!processes.empty())
      metadata.runs.push_back(describeWholeRun(metadata.warnings));
    return withoutTeamFrames(std::move(builder).finish());
  } catch (const Error &error) {
    throw Error(lastName + ": " + error.what());
  }

private:
  Run describeWholeRun(std::set<std::string> &warnings) {
    Run run = describeRun(std::move(processes), warnings);
    describeLosses(run);
    if (ranks.size() == 1 && !ranks.contains(""))
      run.properties[abi::RankProperty] = *ranks.begin();
    sharing.describe(run, warnings);
    run.properties.merge(sampling);
    if (!tags.empty())
      run.properties["tags"] = fmt::format("{}", fmt::join(tags, ", "));
    unfinished.describe(warnings);
    distortion.describe(run);
    cost.describe(run, warnings);
    if (cost.foundAny())
      unseen.describe(run);
    if (collapsed)
      run.properties["collapsed"] = "yes; later contexts are under [collapsed]";
    return run;
  }

  /// Warns of a recording that does not match its checksum.
  void noteChange(const Image &image, const std::string &name) {
    if (endedWithOtherThreads(image)) {
      builder.metadata().warnings.insert(
          "a thread was still running when its process ended, so its last "
          "counts may be off, and the recording could not be checked for "
          "damage");
      return;
    }
    builder.metadata().warnings.insert(
        name +
        " is damaged: it does not match its checksum, so any figure from "
        "it may be wrong");
    damaged = true;
  }

  void describeLosses(Run &run) {
    if (unchecked)
      run.properties["checksum"] =
          "none, as code ran after the process had begun to end";
    if (damaged)
      run.properties[run_property::Incomplete] = "a recording is damaged";
    if (leftOut.empty())
      return;
    const std::string loss =
        leftOut.size() == 1 ? "the work of one process is missing"
                            : fmt::format("the work of {} processes is missing",
                                          leftOut.size());
    run.properties[run_property::Incomplete] = loss;
    builder.metadata().warnings.insert(
        fmt::format("{}; {}{}", loss, leftOut.size() == 1 ? "" : "for one, ",
                    leftOut.front()));
  }

  Builder builder;
  Symbolizer symbolizer;
  Exports exports;
  SharingReader sharing;
  Distortion distortion;
  Unfinished unfinished;
  CostReader cost;
  Unseen unseen;
  Properties sampling;
  bool collapsed = false, damaged = false, unchecked = false;
  std::vector<std::string> leftOut;
  std::vector<Process> processes;
  std::map<std::pair<std::string, std::string>, bool> modules;
  std::set<std::string> ranks, tags;
  std::string lastName;
};

Image parseNamed(std::string_view bytes, const std::string &name) try {
  return parseImage(bytes);
} catch (const Error &error) {
  throw Error(name + ": " + error.what());
}

} // namespace

bool isRecording(std::string_view head) {
  return head.starts_with(abi::RecordingMagic);
}

Profile readRecording(std::string_view bytes, const std::string &name) {
  RunReader reader;
  reader.add(parseNamed(bytes, name), name);
  return std::move(reader).finish();
}

Profile readRun(std::span<const std::filesystem::path> files) {
  std::map<std::filesystem::path, std::string> problems;
  // A file that fails while it is being added leaves the reader half filled.
  // Then start again with a new reader, and without that file.
  for (;;) {
    RunReader reader;
    bool spoilt = false;
    for (const std::filesystem::path &file : files) {
      if (spoilt || problems.contains(file))
        continue;
      try {
        const std::string bytes = readUsedPart(file);
        const Image image = parseNamed(bytes, file);
        spoilt = true;
        reader.add(image, file);
        spoilt = false;
      } catch (const Error &error) {
        problems[file] = error.what();
      }
    }
    if (std::ranges::all_of(
            files, [&](const auto &file) { return problems.contains(file); }) &&
        !files.empty())
      throw Error(problems[files.front()]);
    if (spoilt)
      continue;
    for (const auto &[file, problem] : problems)
      reader.leaveOut(problem);
    return std::move(reader).finish();
  }
}

} // namespace bough
