// A function's control flow as a network, in which what enters a node also
// leaves it. Counting the arcs outside one spanning tree settles all the
// others, so the tree takes the arcs that are dearest to count (Knuth and
// Stevenson, "Optimal measurement points for program frequency counts", 1973).

#ifndef BOUGH_PASS_COST_FLOWGRAPH_H
#define BOUGH_PASS_COST_FLOWGRAPH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/PassManager.h"

#include <optional>
#include <vector>

namespace llvm {
class BasicBlock;
class BlockFrequencyInfo;
class BranchProbabilityInfo;
class Instruction;
} // namespace llvm

namespace bough {

/// Blocks are numbered from 1. `Outside` stands for the function's callers: it
/// leads to the entry, and every exit leads to it.
using BlockId = unsigned;
constexpr BlockId Outside = 0;

/// Names how often a block or an edge runs. A block's flow has the block's
/// number, and that of `Outside` is the function's calls.
using FlowId = unsigned;

/// Says how to get a flow: from a counter of the module, or from other flows.
struct Derivation {
  FlowId flow;
  std::optional<unsigned> counter;
  llvm::SmallVector<FlowId, 2> added, subtracted;
};

class FlowGraph {
public:
  struct Edge {
    BlockId to;
    FlowId flow;
    double frequency; ///< The compiler's guess.
  };

  FlowGraph(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  /// The reachable blocks, indexed by `BlockId`. The entry for `Outside` is
  /// null.
  llvm::ArrayRef<llvm::BasicBlock *> blocks() const { return blocksById; }
  /// Leaves out the edges that exceptions take.
  llvm::ArrayRef<Edge> edgesFrom(BlockId block) const { return edges[block]; }
  size_t flowCount() const { return arcs.size(); }

  /// Inserts the increments that `wanted` takes, and returns the derivations of
  /// those flows, each after the ones that it uses. May split edges.
  std::vector<Derivation> count(llvm::ArrayRef<FlowId> wanted);

private:
  struct Arc {
    unsigned from = 0, to = 0; ///< Nodes, of which 0 is `Outside`.
    /// Where it can be counted: before an instruction, or on the edge from that
    /// terminator to `target`. Null if it cannot.
    llvm::Instruction *place = nullptr;
    llvm::BasicBlock *target = nullptr;
    double frequency = 0;
    std::optional<unsigned> counter; ///< One that counts it already.

    double price() const;
  };

  FlowId addArc(Arc arc);
  unsigned addBody(BlockId id, double frequency);
  void addEdges(BlockId id, unsigned end, double frequency,
                const llvm::BranchProbabilityInfo &branches);
  std::vector<bool> spanningTree() const;
  std::optional<unsigned> counterOf(const Arc &arc);

  llvm::Function &function;
  std::vector<llvm::BasicBlock *> blocksById{nullptr};
  llvm::DenseMap<const llvm::BasicBlock *, BlockId> ids;
  std::vector<llvm::SmallVector<Edge, 2>> edges;
  std::vector<Arc> arcs;
  /// A block begins at the node with its number.
  unsigned nodeCount = 0;
  llvm::DenseMap<unsigned, unsigned> incrementsByCounter;
  /// The blocks that may end in a tail call, and those that lead from one to
  /// its return. An increment there would make it an ordinary call.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 4> tailCallers, afterTailCalls;
};

} // namespace bough

#endif
