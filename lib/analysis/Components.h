#ifndef BOUGH_ANALYSIS_COMPONENTS_H
#define BOUGH_ANALYSIS_COMPONENTS_H

#include "bough/CallGraph.h"

namespace bough {

using ComponentId = Id<struct ComponentTag>;

/// The strongly connected components of a call graph, callees before callers.
struct Components {
  explicit Components(const CallGraph &graph)
      : Components(graph, graph.pruned()) {}
  /// The calls of `deadEnd` connect nothing, and may go against the order.
  Components(const CallGraph &graph, FrameId deadEnd);

  Column<FrameId, ComponentId> of;
  Column<ComponentId, std::vector<FrameId>> members;
  /// The members' self costs, and those with the calls that leave them.
  Column<ComponentId, Cost> costs;
};

} // namespace bough

#endif
