#include "recording/Recording.h"

#include "abi/Launchers.h"
#include "recording/Cost.h"
#include "recording/Libraries.h"
#include "recording/Measures.h"
#include "recording/Runs.h"
#include "recording/Samples.h"
#include "recording/Sharing.h"

#include <algorithm>
#include <fmt/format.h>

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
      process.has(abi::FileStuck)
          ? "the recording could not grow (a full disk?)"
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
    warnings.insert("some timings, allocations, locks or events found no room, "
                    "and are missing");
  if (process.has(abi::ChildLost))
    warnings.insert(
        "a child process could not write a recording of its own, so its work "
        "is missing or partly counted as its parent's");
  if (process.has(abi::ThreadUnsampled))
    warnings.insert(
        "a thread could not get a timer, so its time is unattributed");
}

/// Sums the process images of one run.
class RunReader {
public:
  void add(std::string_view bytes, const std::string &name) try {
    const Image image = parseImage(bytes);
    SourceTree tree(image, builder);
    Libraries libraries(image, tree, exports, builder);
    libraries.addCalls();
    cost.add(image, tree, builder);
    if (!image.process.has(abi::SamplingOff))
      addTime(image, tree, symbolizer, libraries, builder, unseen);
    describeSampling(image.process, sampling, builder.metadata().warnings);
    sharing.add(image, tree, builder);
    addTimings(image, tree, builder);
    addLineTable(image, builder);
    addAllocations(image, tree, builder);
    addWaits(image, tree, symbolizer, builder);
    distortion.add(image);
    for (const ImageModule &module : image.modules)
      modules[{module.path, module.buildId}] |= module.instrumented;
    addWarnings(image, builder.metadata().warnings);
    collapsed |= hasCollapsed(image);
    processes.push_back(image.process);
    ranks.insert(image.process.property(abi::RankProperty));
    lastName = name;
  } catch (const Error &error) {
    throw Error(name + ": " + error.what());
  }

  Profile finish() && try {
    Metadata &metadata = builder.metadata();
    symbolizer.addWarningsTo(metadata.warnings);
    for (const auto &[module, instrumented] : modules)
      metadata.modules.insert({module.first, module.second, instrumented});
    if (!processes.empty()) {
      metadata.runs.push_back(
          describeRun(std::move(processes), metadata.warnings));
      if (ranks.size() == 1 && !ranks.contains(""))
        metadata.runs.back().properties[abi::RankProperty] = *ranks.begin();
      sharing.describe(metadata.runs.back(), metadata.warnings);
      metadata.runs.back().properties.merge(sampling);
      distortion.describe(metadata.runs.back());
      cost.describe(metadata.runs.back(), metadata.warnings);
      if (cost.foundAny())
        unseen.describe(metadata.runs.back());
      if (collapsed)
        metadata.runs.back().properties["collapsed"] =
            "yes; later contexts are under [collapsed]";
    }
    return std::move(builder).finish();
  } catch (const Error &error) {
    throw Error(lastName + ": " + error.what());
  }

private:
  Builder builder;
  Symbolizer symbolizer;
  Exports exports;
  SharingReader sharing;
  Distortion distortion;
  CostReader cost;
  Unseen unseen;
  Properties sampling;
  bool collapsed = false;
  std::vector<Process> processes;
  std::map<std::pair<std::string, std::string>, bool> modules;
  std::set<std::string> ranks;
  std::string lastName;
};

} // namespace

bool isRecording(std::string_view head) {
  return head.starts_with(abi::RecordingMagic);
}

Profile readRecording(std::string_view bytes, const std::string &name) {
  RunReader reader;
  reader.add(bytes, name);
  return std::move(reader).finish();
}

Profile readRun(std::span<const std::filesystem::path> files) {
  RunReader reader;
  for (const std::filesystem::path &file : files)
    reader.add(readUsedPart(file), file);
  return std::move(reader).finish();
}

} // namespace bough
