// The rule that bounds the contexts of a recursive program. The runtime applies
// it to machine calls and the reader to all of them; they have to agree.
//
// On entering `f`, look for the nearest `f` on the path from the root. If every
// function below that one also occurs above it, continue in its context.
// Otherwise add a child. For example:
//
//   main f       entering f  leads to  main f
//   main f g     entering f  leads to  main f g f
//   main f g f   entering g  leads to  main f g
//
// Folding never removes a function from a path altogether, so inclusive costs
// stay exact. Loops and regions take no part in the test.

#ifndef BOUGH_ABI_FOLDING_H
#define BOUGH_ABI_FOLDING_H

#include <cstdint>

namespace bough::abi {

/// How many contexts the functions of one cycle may have below the context from
/// which the cycle was entered. Past that they are merged by function.
constexpr uint32_t RecursionBudget = 4096;

/// A context, as far as folding cares.
template <typename Context>
struct FoldingPath {
  Context *parent = nullptr;
  uint32_t frame = 0;
  uint32_t distinctFunctions = 0; ///< From the root to here.
};

template <typename Context>
struct Entry {
  Context *foldsTo;           ///< Null if the entry makes a new child...
  uint32_t distinctFunctions; ///< ...which then gets this value.
};

template <typename Context>
Context *nearestWithFrame(Context *context, uint32_t frame) {
  while (context && context->frame != frame)
    context = context->parent;
  return context;
}

/// Decides where entering `frame` from `from` leads.
template <typename Context>
Entry<Context> fold(Context *from, uint32_t frame, bool isFunction) {
  const uint32_t distinct = from->distinctFunctions;
  if (!isFunction)
    return {nullptr, distinct};
  Context *nearest = nearestWithFrame(from, frame);
  if (!nearest)
    return {nullptr, distinct + 1};
  // Nothing new appears below `nearest` exactly if the number has not grown.
  return {nearest->distinctFunctions == distinct ? nearest : nullptr, distinct};
}

} // namespace bough::abi

#endif
