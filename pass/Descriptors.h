// Builds the constants that say what a function's counters and slots stand for.

#ifndef BOUGH_PASS_DESCRIPTORS_H
#define BOUGH_PASS_DESCRIPTORS_H

#include "pass/Callees.h"
#include "pass/Frames.h"

#include "llvm/ADT/MapVector.h"

#include <map>
#include <vector>

namespace bough {

/// What `abi::Descriptor::symbol` is for the function with this linkage name.
uint32_t symbolOf(llvm::StringRef name);

/// Builds the descriptor of one machine function. Lowering asks it for each
/// counter and slot that the function uses, which adds the nodes, terms and
/// sites that describe them, and calls `emit` at the end. abi/Descriptor.h
/// explains those words.
class DescriptorBuilder {
public:
  DescriptorBuilder(llvm::Function &function, FrameTable &frames,
                    abi::Mode mode);

  /// Returns the place in the block of one of the module's counters.
  unsigned counter(unsigned moduleCounter);
  /// Returns the index of the slot for `call`. Direct calls from one line of
  /// one context to one callee share a slot. `external` names the callee if it
  /// is in another object file.
  unsigned slot(const llvm::Instruction &call, llvm::StringRef external);
  /// Adds `times` calls of a slot's external callee for each unit of `sum`.
  void addCalls(unsigned slot, const CounterSum &sum, unsigned times);
  /// Returns a slot that no call uses. The sharing mode passes its address to
  /// the runtime, to name the context of `location`.
  unsigned contextSlot(const llvm::DILocation *location);

  /// Adds a slot that names the function's own context, for the timed mode.
  /// Returns nothing if the function is not a frame.
  std::optional<unsigned> ownSlot();
  /// Adds the frames of a mark, without counting it.
  void declare(const Mark &mark) { nodeOf(mark); }

  struct Line {
    uint32_t node;
    llvm::StringRef file; ///< Empty if it is that of the node's frame.
    unsigned number;      ///< 0 for the frame as a whole.
  };
  /// The line that `location` is on. Code that was inlined from a function
  /// which is not a frame is placed on the line of the call.
  Line lineAt(const llvm::DILocation *location);

  unsigned counterCount() const { return counters.size(); }
  unsigned slotCount() const { return sites.size(); }
  /// One of the calls that use a slot, if any does.
  const llvm::Instruction *callAt(unsigned slot) const {
    return calls.lookup(slot);
  }
  /// Sets the table that follows the terms, which is the `abi::CostTable`.
  void setAppendix(llvm::SmallVector<uint32_t> words) {
    appendix = std::move(words);
  }

  /// Whether any of the function's code belongs to a frame.
  bool hasFrames() const { return nodes.size() > 1; }
  bool fitsBlock() const {
    return std::max<size_t>(counters.size(), sites.size()) <=
           abi::MaxBlockWords;
  }

  /// Returns the descriptor and its key.
  std::pair<llvm::GlobalVariable *, uint64_t> emit();

private:
  /// What the table of calls says of a site.
  struct Call {
    Line line;
    llvm::StringRef callee;
    std::map<unsigned, int> weights; ///< By counter.
  };
  /// A node, a frame or a callee, and the file and number of a line.
  using Key = std::tuple<uint32_t, uint32_t, llvm::StringRef, unsigned>;

  /// Finds or adds the node for `frame` below `from.node`. For an inlined
  /// function, `from` also gives the line of the call. For any other frame it
  /// gives no line.
  uint32_t child(Line from, uint32_t frame);
  unsigned addSite(Line from, uint32_t callee);
  /// The table of calls without the pointers to its texts, and those texts.
  std::pair<llvm::SmallVector<uint32_t>, llvm::SmallVector<llvm::StringRef>>
  callTable() const;
  uint32_t nodeAt(const llvm::DILocation *location);
  uint32_t nodeOf(const Mark &mark);

  llvm::Function &function;
  FrameTable &frames;
  const abi::Mode mode;
  uint32_t ownNode = 0;
  std::vector<abi::Node> nodes{{0, 0}};
  std::vector<abi::Site> sites;
  std::vector<abi::Term> terms;
  std::vector<Line> callingLines; ///< By node, from 1.
  std::vector<Call> siteCalls;
  llvm::DenseMap<Key, uint32_t> children, slots;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> nodesByLocation;
  llvm::DenseMap<unsigned, unsigned> counters;
  llvm::DenseMap<unsigned, const llvm::Instruction *> calls;
  llvm::SmallVector<uint32_t> appendix;
};

} // namespace bough

#endif
