#ifndef BOUGH_VIEWS_GRAPH_H
#define BOUGH_VIEWS_GRAPH_H

#include "bough/CallGraph.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

/// The functions that fail either limit become one function, `[pruned]`. A
/// limit of zero is not applied.
struct GraphOptions {
  /// The least inclusive cost, as a share of the total between 0 and 1.
  double minShare = 0;
  std::size_t maxNodes = 0;
};

struct Graph : View {
  /// The functions and edges of this graph are the rows of the view.
  CallGraph graph;
  std::vector<std::vector<FrameId>> cycles;
  std::vector<FrameId> criticalPath;
};

/// Who calls whom, in which cycles, and along which chain lies the most cost?
Graph graph(const Profile &profile, const Selection &selection = {},
            const GraphOptions &options = {});

/// Draws the graph in Graphviz's language.
void writeDot(std::ostream &out, const Graph &view,
              Spelling spelling = Spelling::Display);

void writeJson(std::ostream &out, const Graph &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
