#include "recording/Cost.h"

#include "support/RunProperties.h"
#include "support/Text.h"

#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>

namespace bough::recording {
namespace {

/// The counters of a block, and then its sums. A sum can come out below zero
/// where a thread was stopped between two counters.
std::vector<int64_t> valuesOf(const Image &image, const ImageBlock &block) {
  const ImageFunction &function = image.functions[block.function];
  std::vector<int64_t> values(function.counterCount + function.costs->sumCount);
  for (uint32_t counter = 0; counter < function.counterCount; ++counter)
    values[counter] = toValue(image.counter(block, counter));
  for (const abi::Addend &addend : function.costs->addends) {
    const uint64_t operand = values[addend.value];
    values[addend.sum] = static_cast<uint64_t>(values[addend.sum]) +
                         (addend.negated ? -operand : operand);
  }
  return values;
}

/// Returns the context of each node. The optimizer may run some of an inlined
/// function's code ahead of a call that then never happens. That code is
/// charged to the nearest caller that did run.
std::vector<Context *> contextsOf(const ImageFunction &function,
                                  Context &caller, const SourceTree &tree) {
  std::vector<Context *> contexts{&caller};
  std::vector<bool> ran{true};
  for (const abi::Node &node : function.nodes | std::views::drop(1)) {
    Context *parent = contexts[node.parent];
    Context *own = ran[node.parent] ? tree.step(*parent, node.frame) : nullptr;
    contexts.push_back(own ? own : parent);
    ran.push_back(own);
  }
  return contexts;
}

Location locationOf(const Image &image, const ImageFunction &function,
                    const abi::CostPlace &place) {
  const ImageFrame &frame = image.frames[function.nodes[place.node].frame];
  return {.file = std::string(place.file ? function.costs->textAt(place.file)
                                         : frame.file),
          .line = place.line ? place.line : frame.info.line};
}

} // namespace

void CostReader::add(const Image &image, SourceTree &tree, CallSites &sites,
                     Builder &builder) {
  for (const ImageFunction &function : image.functions)
    noteBuild(image, function);
  if (!foundAny())
    return;

  const MetricId metric = builder.metric(metrics::Cost);
  for (uint32_t index = 0; index < image.blocks.size(); ++index) {
    const ImageBlock &block = image.blocks[index];
    const ImageFunction &function = image.functions[block.function];
    if (!function.costs)
      continue;
    const std::vector<int64_t> values = valuesOf(image, block);
    std::vector<__int128> sums(function.costs->places.size());
    for (const abi::Charge &charge : function.costs->charges)
      sums[charge.place] +=
          __int128{charge.weight} * std::max<int64_t>(values[charge.value], 0);

    const auto contexts = contextsOf(function, tree.callerOf(index), tree);
    for (size_t at = 0; at < sums.size(); ++at) {
      const abi::CostPlace &place = function.costs->places[at];
      const Value cost = toValue(sums[at]);
      if (!cost || image.symbols.contains(place.callee))
        continue;
      const ContextId context = tree.idOf(*contexts[place.node]);
      builder.add(context, metric, cost);
      sites.add(index, place.node, CallSites::Cost, cost);
      if (place.node && context != Root)
        builder.locate(context, locationOf(image, function, place), metric,
                       cost);
    }
  }
}

void CostReader::noteBuild(const Image &image, const ImageFunction &function) {
  if (!function.costs) {
    if (function.ownNode)
      filesWithoutCost.insert(
          std::filesystem::path(
              image.frames[function.nodes[function.ownNode].frame].file)
              .filename());
    return;
  }
  compilers.emplace(function.costs->textAt(function.costs->compiler));
  for (const auto flag :
       std::views::split(function.costs->textAt(function.costs->flags), ' '))
    flags.emplace(flag.begin(), flag.end());
}

void CostReader::describe(Run &run, std::set<std::string> &warnings) const {
  if (!foundAny())
    return;
  run.properties[run_property::Compiler] =
      fmt::format("{}", fmt::join(compilers, ", "));
  run.properties[run_property::Flags] =
      fmt::format("{}", fmt::join(flags, " "));
  if (!filesWithoutCost.empty())
    warnings.insert(fmt::format(
        "cost leaves out code in {}, which was built in another mode; build "
        "all of the program with --bough-mode=cost",
        listFirst(std::vector(filesWithoutCost.begin(), filesWithoutCost.end()),
                  /*most=*/3)));
}

} // namespace bough::recording
