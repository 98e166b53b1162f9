#include "recording/CallSites.h"

#include "recording/Measures.h"
#include "sidedata/CallSites.h"

#include <algorithm>

namespace bough::recording {

CallSites::CallSites(const Image &image, SourceTree &tree, Libraries &libraries)
    : image(image), tree(tree), libraries(libraries),
      work(image.blocks.size()) {}

void CallSites::add(uint32_t block, uint32_t node, SiteMetric metric,
                    Value value) {
  if (block != None && value)
    work[block].push_back({node, None, metric, value});
}

bool CallSites::isFunction(const ImageFunction &function, uint32_t node) const {
  return node && image.frames[function.nodes[node].frame].info.kind ==
                     abi::FrameKind::Function;
}

/// Whether a block is one of the machine function `name`.
bool CallSites::runs(uint32_t block, std::string_view name) const {
  const ImageFunction &function = functionOf(block);
  return function.ownNode &&
         image.frames[function.nodes[function.ownNode].frame].name == name;
}

/// The node of the innermost function among `points` that is a frame.
uint32_t CallSites::nodeAt(uint32_t block,
                           const std::vector<SourcePoint> &points) const {
  const ImageFunction &function = functionOf(block);
  const auto functionAbove = [&](uint32_t node) {
    do
      node = function.nodes[node].parent;
    while (node && !isFunction(function, node));
    return node;
  };
  uint32_t reached = function.ownNode, line = points.front().line;
  for (const SourcePoint &point : std::span(points).subspan(1)) {
    for (uint32_t node = reached + 1; node < function.callingLines.size();
         ++node) {
      if (function.callingLines[node].number == line &&
          image.frames[function.nodes[node].frame].name == point.function &&
          functionAbove(node) == reached) {
        reached = node;
        line = point.line;
        break;
      }
    }
  }
  return reached;
}

/// Finds the block of the machine function `name`. A sample's slot names the
/// last call that was begun, so this is either the block that has the slot or
/// one that the slot has called.
uint32_t CallSites::runningBlock(Position slot, std::string_view name) {
  if (runs(slot.block, name))
    return slot.block;
  if (callees.empty()) {
    for (uint32_t block = 0; block < image.blocks.size(); ++block)
      callees.emplace_back(image.blocks[block].caller.block,
                           image.blocks[block].caller.site, block);
    std::ranges::sort(callees);
  }
  for (auto next = std::ranges::lower_bound(
           callees, std::tuple(slot.block, slot.site, 0u));
       next != callees.end(); ++next) {
    const auto [caller, site, callee] = *next;
    if (caller != slot.block || site != slot.site)
      break;
    if (runs(callee, name))
      return callee;
  }
  return None;
}

void CallSites::addSample(const ImageSample &sample,
                          const std::vector<SourcePoint> &points,
                          bool inLibrary) {
  const Position slot = sample.position;
  if (slot.block == None)
    return;
  uint32_t block = slot.block, node = slot.node, librarySite = None;
  if (inLibrary && libraries.calleeAt(slot)) {
    librarySite = slot.site;
  } else if (!points.empty()) {
    if (const uint32_t running = runningBlock(slot, points.front().function);
        running != None) {
      block = running;
      node = nodeAt(running, points);
    }
  }
  work[block].push_back({node, librarySite, Cpu, toValue(sample.cpuNanos)});
  work[block].push_back({node, librarySite, Samples, sample.count});
}

void CallSites::addAllocations() {
  forEach<abi::AllocationRecord>(
      image,
      [&](const ImageMeasure &measure, const abi::AllocationRecord &record) {
        const auto [block, node, site] = measure.position;
        add(block, node, Allocations, toValue(record.count));
        add(block, node, Allocated, toValue(record.bytes));
      });
}

CallingLine CallSites::lineOf(const ImageBlock &block) const {
  if (block.caller.block == None || block.flags & abi::MixesLines)
    return {};
  const std::vector<ImageCall> &calls = functionOf(block.caller.block).calls;
  return calls.empty() ? CallingLine() : calls[block.caller.site].line;
}

void CallSites::addRow(ContextId callee, const Context &caller, bool folded,
                       CallingLine line, Value calls, const Values &costs) {
  if (!callee || !line.number || caller.function == None)
    return;
  Row &row =
      rows.emplace_back(Row{callee, caller.function, folded, line, calls});
  if (!folded)
    std::ranges::transform(costs, row.costs.begin(), toValue);
}

/// Adds the rows for the calls in one block, and passes the block's sums on to
/// its caller. Its callees must have been summed before.
void CallSites::sumBlock(uint32_t index) {
  const ImageBlock &block = image.blocks[index];
  const ImageFunction &function = functionOf(index);
  std::vector<Context *> contexts{&tree.callerOf(index)};
  for (const abi::Node &node : std::span(function.nodes).subspan(1))
    contexts.push_back(contexts[node.parent]
                           ? tree.step(*contexts[node.parent], node.frame)
                           : nullptr);

  std::vector<Values> sums(function.nodes.size());
  for (const abi::Term &term : function.terms) {
    const __int128 count =
        __int128{term.weight} * image.counter(block, term.counter);
    if (term.count == abi::Count::Iterations)
      sums[term.node][Iterations] += count;
    else if (term.count == abi::Count::Calls && isFunction(function, term.node))
      sums[term.node][Calls] += count;
  }
  std::vector<Value> calls;
  calls.reserve(sums.size());
  for (const Values &own : sums)
    calls.push_back(toValue(own[Calls]));

  std::map<uint32_t, Values> inLibraries;
  for (const auto &[node, site, metric, value] : std::exchange(work[index], {}))
    (site == None ? sums[node] : inLibraries[site])[metric] += value;
  for (uint32_t site = 0; site < function.calls.size(); ++site)
    if (const Position position{index, function.sites[site].node, site};
        const Value count = libraries.callsAt(position))
      if (libraries.calleeAt(position))
        inLibraries[site][LibraryCalls] = count;
  const auto addTo = [](Values &sum, const Values &more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus());
  };
  for (const auto &[site, values] : inLibraries) {
    const Position position{index, function.sites[site].node, site};
    if (values[LibraryCalls])
      addRow(libraries.contextAt(position, block.thread),
             tree.at(position, block.thread), false, function.calls[site].line,
             toValue(values[LibraryCalls]), values);
    addTo(sums[position.node], values);
  }

  for (size_t node = sums.size() - 1; node > 0; --node) {
    const uint32_t parent = function.nodes[node].parent;
    if (sums[node] == Values())
      continue;
    addTo(sums[parent], sums[node]);
    if (contexts[node] && isFunction(function, node) &&
        (!parent || !function.callingLines.empty()))
      addRow(contexts[node]->id, *contexts[parent],
             contexts[node]->parent != contexts[parent],
             parent ? function.callingLines[node] : lineOf(block), calls[node],
             sums[node]);
  }
  if (!(block.flags & (abi::MixesPaths | abi::MixesLines)))
    for (unsigned metric = 0; metric < SiteMetricCount; ++metric)
      add(block.caller.block, block.caller.node, SiteMetric(metric),
          toValue(sums[0][metric]));
}

void CallSites::attachRows(Builder &builder) {
  const Metric *metricOf[SiteMetricCount] = {
      &metrics::Calls,       &metrics::Iterations, &metrics::LibraryCalls,
      &metrics::Cpu,         &metrics::Samples,    &metrics::Cost,
      &metrics::Allocations, &metrics::Allocated};

  // If all calls along an edge come from one line, that line has the whole
  // cost, and no rows of cost are needed. Those of CPU time are kept even so,
  // since they are few and another run may make the call from another line.
  std::map<std::pair<uint32_t, FrameId>, std::optional<CallingLine>> onlyLines;
  for (const Row &row : rows) {
    auto &only =
        onlyLines
            .try_emplace({row.caller, builder.frameId(row.callee)}, row.line)
            .first->second;
    if (only != row.line)
      only.reset();
  }
  for (const Row &row : rows) {
    side::CallingLine data{std::string(row.line.file), row.line.number};
    if (row.folded)
      data.foldedFrom = image.frames[row.caller].name;
    side::attach(builder, row.callee, data, row.calls);
    const bool isOnly =
        onlyLines[{row.caller, builder.frameId(row.callee)}].has_value();
    for (unsigned metric = 0; metric < SiteMetricCount; ++metric) {
      if (!row.costs[metric] || (isOnly && metric != Cpu))
        continue;
      data.metric = metricOf[metric]->name;
      side::attach(builder, row.callee, data, row.costs[metric]);
    }
  }
}

void CallSites::finish(Builder &builder) {
  addAllocations();
  for (size_t block = image.blocks.size(); block-- > 0;)
    sumBlock(block);
  attachRows(builder);
}

} // namespace bough::recording
