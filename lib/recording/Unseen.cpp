#include "recording/Unseen.h"

#include "bough/Names.h"
#include "support/RunProperties.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bough::recording {
namespace {

/// What `abi::CostTable` has for the call that the sample fell in.
std::string_view unpricedCallee(const Image &image, const ImageSample &sample) {
  if (sample.position.block == None)
    return abi::UnknownCallee;
  const ImageFunction &function =
      image.functions[image.blocks[sample.position.block].function];
  if (!function.costs)
    return abi::UnknownCallee;
  // The context ID lags, and so may still name a call that has returned.
  if (image.symbols.contains(function.sites[sample.position.site].callee))
    return "";
  return function.costs->textAt(function.costs->unpriced[sample.position.site]);
}

} // namespace

void Unseen::addTotal(const Image &image) {
  double sampled = 0, inThreads = 0;
  for (const ImageSample &sample : image.samples)
    sampled += double(sample.cpuNanos);
  for (const abi::ThreadRecord &thread : image.threads)
    inThreads += double(thread.cpuNanos);
  if (image.process.has(abi::EverPaused)) {
    totalNanos += sampled;
    return;
  }
  // A thread that never runs instrumented code has no record and no samples.
  const double inOthers =
      std::max(double(image.process.header.cpuNanos) - inThreads, 0.0);
  totalNanos += std::max(sampled, inThreads) + inOthers;
  // The start of the process falls there too, but takes far less than this.
  constexpr double StartUpNanos = 10e6;
  if (inOthers > StartUpNanos)
    nanosByName["threads of libraries"] += inOthers;
}

void Unseen::add(const Image &image, const ImageSample &sample,
                 Symbolizer &symbolizer) {
  std::string name(unpricedCallee(image, sample));
  if (sample.module != None) {
    const ImageModule &module = image.modules[sample.module];
    const Binary &binary = symbolizer.open(module);
    // A sample that comes due in the kernel is taken on the way back, and so
    // finds the thread right after the instruction that went there.
    if ((name.empty() || name == abi::UnknownCallee) &&
        binary.followsSystemCall(sample.address))
      name = "system calls";
    else if (name == abi::UnknownCallee)
      name = std::filesystem::path(module.path).filename();
  } else if (name == abi::UnknownCallee) {
    name = "generated code";
  }
  if (!name.empty())
    nanosByName[name] += double(sample.cpuNanos);
}

void Unseen::describe(Run &run) const {
  // A single sample is chance, and so is less than a percent.
  constexpr double LeastNanos = 6e6, LeastShare = 0.01;
  constexpr size_t MostNamed = 4;
  if (totalNanos <= 0)
    return;

  std::vector<std::pair<double, std::string>> ranked;
  double nanos = 0;
  for (const auto &[name, own] : nanosByName) {
    ranked.emplace_back(own, shortName({.name = name}));
    nanos += own;
  }
  const double share =
      nanos < LeastNanos ? 0 : std::min(nanos / totalNanos, 1.0);
  run.properties["unseen share"] = fmt::format("{:.3f}", share);
  if (share < LeastShare)
    return;

  std::ranges::sort(ranked, std::greater());
  std::vector<std::string> names;
  for (const auto &[own, name] : ranked)
    if (names.empty() ||
        (names.size() < MostNamed && own >= LeastShare * totalNanos))
      names.push_back(name);
  run.properties[run_property::Unseen] =
      fmt::format("{}{} ({:.0f}% of cpu)", fmt::join(names, ", "),
                  names.size() < ranked.size() ? " and more" : "", 100 * share);
}

} // namespace bough::recording
