#ifndef BOUGH_IMPORT_NODETREE_H
#define BOUGH_IMPORT_NODETREE_H

#include "bough/Builder.h"

namespace bough {

/// A file's own tree of frames, whose nodes refer to each other by id and may
/// come in any order.
class NodeTree {
public:
  /// A node without a frame adds nothing to stacks. Throws if `id` is taken.
  void define(Value id, FrameId frame);
  void setParent(Value id, Value parent) { Parents[id] = parent; }
  bool empty() const { return Frames.empty(); }

  /// Throws if the node is its own ancestor. A node that was never defined ends
  /// a stack at `[unknown]`, and is noted in undefined().
  ContextId contextOf(Builder &builder, Value id, ThreadId thread = {});
  const std::set<Value> &undefined() const { return Undefined; }

private:
  std::map<Value, FrameId> Frames;
  std::map<Value, Value> Parents;
  std::map<std::pair<ThreadId, Value>, ContextId> Contexts;
  std::set<Value> Undefined;
};

} // namespace bough

#endif
