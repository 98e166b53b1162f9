// Builds other shapes than the full tree from one stream of stacks. Neither
// ever holds the full tree in memory.
//
//   custom-building tree|graph OUTPUT < STACKS
//
// A line of input is one sample: function names, outermost first.

#include <bough/IO.h>
#include <bough/Stream.h>

#include <iostream>
#include <sstream>

using namespace bough;

static bool readStack(Builder &builder, std::vector<FrameId> &stack) {
  std::string line;
  if (!std::getline(std::cin, line))
    return false;
  stack.clear();
  std::istringstream words(line);
  for (std::string name; words >> name;)
    stack.push_back(builder.function(name));
  return true;
}

/// A placement decides which context a call leads to. This one stays where it
/// is once it has reached its depth.
static Placement limitDepth(std::size_t limit) {
  return [limit](Builder &builder, ContextId current, FrameId frame,
                 ThreadId thread) {
    std::size_t depth = 0;
    for (ContextId at = current; at != Root; at = builder.parent(at))
      ++depth;
    return depth < limit ? builder.child(current, frame, thread) : current;
  };
}

static Profile buildShallowTree() {
  Builder builder;
  MetricId samples = builder.metric(metrics::Samples);
  Stream stream(builder, {.place = limitDepth(2)});
  for (std::vector<FrameId> stack; readStack(builder, stack);)
    stream.sample(stack, samples, 1);
  return std::move(builder).finish();
}

/// A node for each function, and the cost of each edge.
static Profile buildGraph() {
  Builder builder;
  builder.setGraphOnly();
  MetricId samples = builder.metric(metrics::Samples);
  for (std::vector<FrameId> stack; readStack(builder, stack);) {
    std::set<std::pair<ContextId, ContextId>> edges;
    ContextId caller = Root;
    for (FrameId frame : stack) {
      ContextId callee = builder.child(Root, frame);
      if (caller != Root && edges.emplace(caller, callee).second)
        builder.addCrossCall(caller, callee, samples, 1);
      caller = callee;
    }
    builder.add(caller, samples, 1);
  }
  return std::move(builder).finish();
}

int main(int argc, char **argv) try {
  std::string_view shape = argc == 3 ? argv[1] : "";
  if (shape != "tree" && shape != "graph")
    throw Error("usage: custom-building tree|graph OUTPUT < STACKS");
  save(shape == "tree" ? buildShallowTree() : buildGraph(), argv[2]);
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
