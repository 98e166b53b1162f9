// Shows a recursion that has spent its budget with one context for each of its
// functions; rt/Contexts.cpp says why. The runtime merges only what comes after
// the budget, and knows only part of a cycle at any time. Merging all of it
// here gives one tree whatever the order of the calls was.

#include "bough/Names.h"
#include "recording/SourceTree.h"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <fmt/format.h>

namespace bough::recording {
namespace {

/// Where a recursion was entered, under whichever tag.
struct Place {
  std::vector<uint32_t> path; ///< The frames below the root or the tag.
  uint32_t thread, cycle;

  /// Outer places come first.
  bool operator<(const Place &other) const {
    return std::tuple(path.size(), std::tie(path, thread, cycle)) <
           std::tuple(other.path.size(),
                      std::tie(other.path, other.thread, other.cycle));
  }
};

/// What is known of a recursion once its contexts are gone.
struct Spent {
  std::set<uint32_t> tags;    ///< Their frames, and `None` for untagged work.
  std::set<uint32_t> entries; ///< The functions through which it was entered.
};

} // namespace

void SourceTree::findCycles() {
  std::vector<std::pair<size_t, size_t>> edges;
  for (const auto &[step, context] : steps)
    if (step.first->function != None && context->frame == context->function)
      edges.emplace_back(step.first->function, context->frame);
  const boost::compressed_sparse_row_graph<> graph(
      boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
      image.frames.size());
  cycleOf.resize(image.frames.size());
  boost::strong_components(
      graph, boost::make_iterator_property_map(
                 cycleOf.begin(), get(boost::vertex_index, graph)));
}

SourceTree::Entrance SourceTree::entranceOf(Context &from,
                                            uint32_t function) const {
  Context *anchor = &from;
  while (anchor->function != None &&
         cycleOf[anchor->function] == cycleOf[function])
    anchor = anchor->parent;
  return {anchor, cycleOf[function]};
}

void SourceTree::mergeRecursions() {
  // The tree is first built as if each block had only its first caller.
  for (const ImageBlock &block : image.blocks) {
    callers.push_back(&findCaller(block));
    enterReached(block, *callers.back());
  }
  std::vector<Context *> members;
  for (const auto &[position, frame] : image.recursions)
    members.push_back(abi::nearestWithFrame(
        &at(position, image.blocks[position.block].thread), frame));
  findCycles();

  const auto locate = [](Entrance entrance) {
    Place place{{}, entrance.first->thread, entrance.second};
    const Context *above = entrance.first;
    for (; above->parent && !isTagFrame(above->frame); above = above->parent)
      place.path.insert(place.path.begin(), above->frame);
    return std::pair(place, above->parent ? above->frame : None);
  };
  std::map<Place, Spent> found;
  std::set<uint32_t> cycles;
  for (Context *member : members) {
    if (!member || member->frame != member->function)
      continue;
    found[locate(entranceOf(*member, member->frame)).first];
    cycles.insert(cycleOf[member->frame]);
  }
  // All tags draw on one budget, so the recursion is merged under each.
  for (Context &context : contexts) {
    if (context.function == None || context.frame != context.function ||
        !cycles.contains(cycleOf[context.frame]))
      continue;
    const Entrance entrance = entranceOf(context, context.frame);
    if (entrance.first != context.parent)
      continue;
    const auto [place, tag] = locate(entrance);
    if (const auto spent = found.find(place); spent != found.end()) {
      spent->second.tags.insert(tag);
      spent->second.entries.insert(context.frame);
    }
  }

  startAfresh();
  for (const auto &[place, spent] : found) {
    for (const uint32_t tag : spent.tags) {
      Context *anchor = &rootOf(place.thread);
      if (tag != None)
        anchor = &enter(*anchor, tag);
      for (const uint32_t frame : place.path)
        anchor = frame == CollapsedFrame ? &collapsedRootOf(place.thread)
                                         : &enter(*anchor, frame);
      addMerged(*anchor, spent.entries);
    }
  }
}

void SourceTree::addMerged(Context &anchor, const std::set<uint32_t> &entries) {
  const uint32_t first = *entries.begin();
  const Entrance entrance{&anchor, cycleOf[first]};
  if (mergedRecursions.contains(entrance))
    return;
  // All that a recursion does lies below its entry, if it has only one.
  Context &parent = entries.size() == 1 ? enter(anchor, first) : anchor;
  mergedRecursions[entrance] = &contexts.emplace_back(
      Context{{&parent, RecursionFrame, parent.distinctFunctions},
              first,
              anchor.thread});
  builder.metadata().warnings.insert(fmt::format(
      "the recursion through {} has too many contexts, so its {} functions "
      "stand side by side under [recursion]; calls and self costs are exact, "
      "but the inclusive cost of a function there leaves out its calls to the "
      "others",
      shortName({.name = std::string(image.frames[first].name)}),
      std::ranges::count(cycleOf, cycleOf[first])));
}

Context *SourceTree::mergedParent(Context &from, uint32_t function) const {
  const Entrance entrance = entranceOf(from, function);
  const auto found = mergedRecursions.find(entrance);
  if (found == mergedRecursions.end())
    return nullptr;
  Context *holder = found->second;
  return holder->parent->frame == function ? entrance.first : holder;
}

} // namespace bough::recording
