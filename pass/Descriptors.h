// Builds the constants that say what a function's counters and slots stand for.

#ifndef BOUGH_PASS_DESCRIPTORS_H
#define BOUGH_PASS_DESCRIPTORS_H

#include "pass/Marks.h"
#include "pass/SourceFiles.h"

#include "llvm/ADT/MapVector.h"

#include <vector>

namespace bough {

/// The frames of one module, which its descriptors share.
class FrameTable {
public:
  explicit FrameTable(llvm::Module &module) : module(module), marked(module) {}

  /// The indexes of the function that `location` is in and of the scopes around
  /// it, outermost first; none if that function was not marked.
  llvm::SmallVector<uint32_t, 4> framesAt(const llvm::DILocation &location);

  /// The frame of a `Line` mark, in the function whose frame is `function`.
  uint32_t lineOf(const Mark &mark, uint32_t function);

  uint64_t idOf(uint32_t frame) const { return frames[frame].id; }

  /// Emits the table on the first call, after which it must not grow.
  llvm::GlobalVariable *global();

private:
  struct Frame {
    uint64_t id;
    std::string name;
    llvm::StringRef file;
    abi::FrameInfo info;
  };

  uint32_t indexOf(const MarkedFunction &function,
                   const llvm::DISubprogram &subprogram, unsigned scope);

  llvm::Module &module;
  MarkedFunctions marked;
  SourceFiles files;
  std::vector<Frame> frames;
  llvm::DenseMap<std::pair<const MarkedFunction *, unsigned>, uint32_t> indexes;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, uint32_t> lines;
  llvm::GlobalVariable *table = nullptr;
};

class DescriptorBuilder {
public:
  DescriptorBuilder(llvm::Function &function, FrameTable &frames);

  /// Returns the place in the block of one of the module's counters.
  unsigned counter(unsigned moduleCounter);
  /// Calls from one context to one callee share a slot.
  unsigned slot(const llvm::Instruction &call);
  /// A slot that no call uses: its address only names a context.
  unsigned contextSlot(const llvm::DILocation *location);

  /// A slot that stands for the function itself; none if it is no frame.
  std::optional<unsigned> ownSlot();
  /// Adds the frames of a mark, without counting it.
  void declare(const Mark &mark) { nodeOf(mark); }

  /// Whether any of the function's code belongs to a frame.
  bool hasFrames() const { return nodes.size() > 1; }
  bool fitsBlock() const {
    return std::max<size_t>(counters.size(), sites.size()) <=
           abi::MaxBlockWords;
  }

  /// Returns the descriptor and its key.
  std::pair<llvm::GlobalVariable *, uint64_t> emit();

private:
  uint32_t child(uint32_t parent, uint32_t frame);
  uint32_t nodeAt(const llvm::DILocation *location);
  uint32_t nodeOf(const Mark &mark);

  llvm::Function &function;
  FrameTable &frames;
  uint32_t ownNode = 0;
  std::vector<abi::Node> nodes{{0, 0}};
  std::vector<abi::Site> sites;
  std::vector<abi::Term> terms;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> children, slots;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> nodesByLocation;
  llvm::DenseMap<unsigned, unsigned> counters;
};

} // namespace bough

#endif
