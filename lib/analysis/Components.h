#ifndef BOUGH_ANALYSIS_COMPONENTS_H
#define BOUGH_ANALYSIS_COMPONENTS_H

#include "bough/CallGraph.h"

namespace bough {

using ComponentId = Id<struct ComponentTag>;

/// The strongly connected components of a call graph, callees before callers.
struct Components {
  explicit Components(const CallGraph &graph)
      : Components(graph, graph.pruned()) {}
  /// Ignores the calls that `deadEnd` makes. They join no components, and may
  /// lead to a later one.
  Components(const CallGraph &graph, FrameId deadEnd);

  Column<FrameId, ComponentId> of;
  Column<ComponentId, std::vector<FrameId>> members;
  /// The self cost of a component is that of its members. Its inclusive cost
  /// adds the calls that leave it.
  Column<ComponentId, Cost> costs;
};

} // namespace bough

#endif
