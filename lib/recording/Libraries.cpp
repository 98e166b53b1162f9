#include "recording/Libraries.h"

namespace bough::recording {

Libraries::Libraries(const Image &image, SourceTree &tree, Exports &exports,
                     Builder &builder)
    : image(image), tree(tree), exports(exports), builder(builder),
      unlisted(image.modules.size()) {
  // Release 0.1 wrote no notes, and a recording that is full lacks functions.
  for (const ImageFunction &function : image.functions)
    if (function.module != None && function.ownNode &&
        (function.callingLines.empty() || image.process.has(abi::CountsLost)))
      unlisted[function.module] = true;
}

FrameId Libraries::frameOf(std::string_view name, const std::string &module) {
  return builder.frame(
      {.name = std::string(name), .module = module, .system = true});
}

FrameId Libraries::frameIn(const std::string &name, const ModuleFile &module) {
  return builder.frame({.name = name,
                        .module = module.path,
                        .system = true,
                        .local = !exports.defines(module, name)});
}

/// Modules are in the order in which the dynamic linker searches them.
FrameId Libraries::findCallee(std::string_view name, uint32_t symbol) {
  if (image.symbols.contains(symbol) || image.ownSymbols.contains(symbol))
    return {};
  for (size_t index = 0; index < image.modules.size(); ++index) {
    const std::string &path = image.modules[index].path;
    // The vDSO is not searched, and Bough's preloads pass each call on.
    if (path.starts_with('/') && path.find("/libbough_") == std::string::npos &&
        exports.defines(image.modules[index], std::string(name)))
      return unlisted[index] ? FrameId() : frameOf(name, path);
  }
  return frameOf(name, "");
}

FrameId Libraries::calleeAt(Position position) {
  if (position.block == None)
    return {};
  const ImageFunction &function =
      image.functions[image.blocks[position.block].function];
  if (function.calls.empty() || function.calls[position.site].callee.empty())
    return {};
  const auto [entry, isNew] =
      callees.try_emplace(function.calls[position.site].callee);
  if (isNew)
    entry->second =
        findCallee(entry->first, function.sites[position.site].callee);
  return entry->second;
}

ContextId Libraries::contextAt(Position position, uint32_t thread) {
  const FrameId callee = calleeAt(position);
  return callee ? tree.childOf(tree.at(position, thread), callee) : ContextId();
}

Value Libraries::callsAt(Position position) const {
  const ImageBlock &block = image.blocks[position.block];
  __int128 calls = 0;
  for (const auto &[counter, weight] :
       image.functions[block.function].calls[position.site].terms)
    calls += __int128{weight} * image.counter(block, counter);
  return toValue(calls);
}

void Libraries::addCalls() {
  MetricId metric;
  for (uint32_t index = 0; index < image.blocks.size(); ++index) {
    const ImageBlock &block = image.blocks[index];
    const ImageFunction &function = image.functions[block.function];
    if (function.callingLines.empty())
      continue;
    if (!metric)
      metric = builder.metric(metrics::LibraryCalls);
    for (uint32_t site = 0; site < function.calls.size(); ++site) {
      const Position position{index, function.sites[site].node, site};
      if (const Value calls = callsAt(position))
        if (const ContextId context = contextAt(position, block.thread))
          builder.add(context, metric, calls);
    }
  }
}

} // namespace bough::recording
