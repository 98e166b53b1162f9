// Rebuilds the source-level tree of an image. Several blocks may stand for one
// context, and one block for many: those of all the frames inlined into it.

#ifndef BOUGH_RECORDING_SOURCETREE_H
#define BOUGH_RECORDING_SOURCETREE_H

#include "abi/Folding.h"
#include "bough/Builder.h"
#include "model/Descriptions.h"
#include "recording/Lines.h"

#include <array>
#include <deque>
#include <tsl/robin_map.h>

namespace bough::recording {

struct Context : abi::FoldingPath<Context> {
  uint32_t function = None; ///< The innermost frame that is a function.
  uint32_t thread = None;
  ContextId id; ///< None until something is counted here or below.
  Context *firstScope = nullptr,
          *nextScope = nullptr; ///< Loops and regions in it.
};

class SourceTree {
public:
  /// Adds the image's calls and iterations to `builder`.
  SourceTree(const Image &image, Builder &builder);

  /// The context that a block's function was called from.
  Context &callerOf(uint32_t block) const { return *callers[block]; }
  Context &at(Position position, uint32_t thread);
  Context &rootOf(uint32_t thread) { return contexts[2 * thread]; }
  Context &collapsedRootOf(uint32_t thread) { return contexts[2 * thread + 1]; }

  /// Where entering `frame` from `from` led; null if that never happened.
  Context *step(const Context &from, uint32_t frame) const;

  /// The context of a frame that the image does not have, such as a library's.
  ContextId childOf(Context &parent, FrameId frame);
  ContextId idOf(Context &context);
  /// Outside all instrumented calls, this is the thread's `[unattributed]`.
  ContextId idOf(Position position, uint32_t thread);
  /// Some context of the thread, for what belongs to it as a whole.
  ContextId anyContextOf(uint32_t thread);
  ThreadId threadId(uint32_t thread);

private:
  using Step = std::pair<const Context *, uint32_t>;
  struct StepHash {
    size_t operator()(const Step &step) const {
      return (reinterpret_cast<uintptr_t>(step.first) +
              (uint64_t{step.second} << 40)) *
                 0x9e3779b97f4a7c15 >>
             29;
    }
  };

  /// The frame of each thread's `[collapsed]` context.
  static constexpr uint32_t CollapsedFrame = None - 1;

  /// The frame of the context that holds a merged recursion.
  static constexpr uint32_t RecursionFrame = None - 2;

  /// The frame of a tag's context is this plus the tag's number.
  static constexpr uint32_t TagFrames = None - 1024;
  static bool isTagFrame(uint32_t frame) {
    return frame > TagFrames && frame < RecursionFrame;
  }

  /// What a block has counted for one of its function's nodes.
  struct NodeState {
    std::array<__int128, static_cast<size_t>(abi::Count::Last) + 1> counts{};
    bool reached = false;
    Context *context = nullptr; ///< Null for a line, and unless it was reached.

    Value operator[](abi::Count count) const;
  };

  void startAfresh();
  std::vector<NodeState> enterReached(const ImageBlock &block, Context &caller);
  Context &enter(Context &from, uint32_t frame);
  Context &findCaller(const ImageBlock &block);
  void addCounts(const ImageBlock &block, Context &caller);
  FrameId frameId(uint32_t frame, uint32_t function);

  /// The context from which a cycle of functions was entered, and that cycle.
  using Entrance = std::pair<Context *, uint32_t>;

  void mergeRecursions();
  void findCycles();
  Entrance entranceOf(Context &from, uint32_t function) const;
  void addMerged(Context &anchor, const std::set<uint32_t> &entries);
  /// If calling `function` from `from` continues a merged recursion, returns
  /// the context under which it belongs.
  Context *mergedParent(Context &from, uint32_t function) const;

  const Image &image;
  Builder &builder;
  MetricId calls, iterations, operations[std::size(OperationClasses)];
  /// Starts with each thread's root and its `[collapsed]` context.
  std::deque<Context> contexts;
  tsl::robin_map<Step, Context *, StepHash> steps;
  std::vector<Context *> callers;
  std::vector<FrameId> frameIds;
  std::vector<ThreadId> threadIds;
  std::vector<const ImageMeasure *> spawns; ///< By thread.
  std::vector<uint32_t> cycleOf; ///< By frame, if any recursion is merged.
  std::map<Entrance, Context *> mergedRecursions;
  LineCounts lines;
};

/// Throws if a number from a recording is too large to be true.
Value toValue(__int128 number);

} // namespace bough::recording

#endif
