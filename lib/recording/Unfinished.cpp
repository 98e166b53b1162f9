#include "recording/Unfinished.h"

#include "bough/Names.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bough::recording {
namespace {

/// The nodes of a block whose count of one kind is above zero.
std::map<uint32_t, Value> nodesWith(abi::Count count, const Image &image,
                                    const ImageBlock &block) {
  std::map<uint32_t, __int128> sums;
  for (const abi::Term &term : image.functions[block.function].terms)
    if (term.count == count)
      sums[term.node] +=
          __int128{term.weight} * image.counter(block, term.counter);
  std::map<uint32_t, Value> nodes;
  for (const auto &[node, sum] : sums)
    if (sum > 0)
      nodes[node] = toValue(sum);
  return nodes;
}

/// Leaves out the upper frames of a deep context.
std::string pathOf(ContextId context, const Builder &builder) {
  constexpr size_t MostFrames = 6;
  std::vector<std::string> names;
  for (; context != Root && names.size() < MostFrames;
       context = builder.parent(context))
    names.push_back(shortName(builder.frames()[builder.frameId(context)]));
  if (context != Root)
    names.emplace_back("...");
  return fmt::format("{}", fmt::join(names.rbegin(), names.rend(), ";"));
}

std::string list(const std::set<std::string> &paths) {
  return listFirst(std::vector(paths.begin(), paths.end()), /*most=*/10);
}

/// Tells apart the slots of an image, including each thread's first.
std::tuple<uint32_t, uint32_t, uint32_t> callerOf(const ImageBlock &block) {
  return {block.thread, block.caller.block, block.caller.site};
}

} // namespace

void Unfinished::add(const Image &image, SourceTree &tree,
                     const Builder &builder) {
  const auto path = [&](uint32_t block, uint32_t node) {
    return pathOf(tree.idOf({block, node}, image.blocks[block].thread),
                  builder);
  };

  std::set<uint32_t> handlers, callers;
  std::set<std::tuple<uint32_t, uint32_t, uint32_t>> slots;
  for (uint32_t index = 0; index < image.blocks.size(); ++index) {
    const ImageBlock &block = image.blocks[index];
    for (const auto &[node, count] :
         nodesWith(abi::Count::Unfinished, image, block))
      loops.insert(path(index, node));
    for (const auto &[node, count] :
         nodesWith(abi::Count::Faults, image, block)) {
      faults = toValue(__int128{faults} + count);
      handlers.insert(index);
      callers.insert(block.caller.block);
      slots.insert(callerOf(block));
    }
  }

  // A handler sits under the last call that had begun. So the fault was in the
  // function that made that call, or in the one that it called. Their own calls
  // were counted first, which leaves their loops and what is inlined in them.
  for (uint32_t index = 0; index < image.blocks.size(); ++index) {
    const ImageBlock &block = image.blocks[index];
    if (!callers.contains(index) &&
        (!slots.contains(callerOf(block)) || handlers.contains(index)))
      continue;
    for (const auto &[node, count] : nodesWith(abi::Count::Calls, image, block))
      if (node != image.functions[block.function].ownNode)
        interrupted.insert(path(index, node));
  }
}

void Unfinished::describe(std::set<std::string> &warnings) const {
  if (!loops.empty())
    warnings.insert(
        "a thread had not come to the end of a loop that counts in a register, "
        "so iterations and calls are missing in and below " +
        list(loops));
  if (!interrupted.empty())
    warnings.insert(fmt::format(
        "a signal handler did not return from {} {}, so the counts may be off "
        "in {}",
        faults, faults == 1 ? "fault" : "faults", list(interrupted)));
}

} // namespace bough::recording
