#include "import/NodeTree.h"

#include "import/Importing.h"

#include <fmt/format.h>

namespace bough {

void NodeTree::define(Value id, FrameId frame) {
  if (!Frames.try_emplace(id, frame).second)
    throw Error(fmt::format("node {} is defined twice", id));
}

ContextId NodeTree::contextOf(Builder &builder, Value id, ThreadId thread) {
  ContextId context = Root;
  std::vector<Value> path;
  for (;;) {
    if (auto known = Contexts.find({thread, id}); known != Contexts.end()) {
      context = known->second;
      break;
    }
    if (path.size() > Parents.size())
      throw Error(fmt::format("node {} is its own ancestor", id));
    path.push_back(id);
    auto parent = Parents.find(id);
    if (parent == Parents.end())
      break;
    id = parent->second;
  }
  for (; !path.empty(); path.pop_back()) {
    auto node = Frames.find(path.back());
    if (node == Frames.end())
      Undefined.insert(path.back());
    if (FrameId frame = node == Frames.end() ? builder.placeholder("[unknown]")
                                             : node->second)
      context = builder.child(context, frame, thread);
    Contexts[{thread, path.back()}] = context;
  }
  return context == Root ? unattributed(builder, thread) : context;
}

} // namespace bough
