// Builds the table of the functions, loops and regions that a module holds.

#ifndef BOUGH_PASS_FRAMES_H
#define BOUGH_PASS_FRAMES_H

#include "pass/Marks.h"
#include "pass/SourceFiles.h"

#include "llvm/IR/DebugInfoMetadata.h"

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
  llvm::StringRef fileOf(uint32_t frame) const { return frames[frame].file; }
  llvm::StringRef pathOf(const llvm::DIFile *file) { return files[file].path; }

  /// Whether the innermost function of `location` was marked.
  bool isInFrame(const llvm::DILocation &location) const {
    return marked.find(location.getScope()->getSubprogram());
  }

  /// Emits the table on the first call, after which it must not grow.
  llvm::GlobalVariable *global();
  /// Each text is a constant of its own, so that the linker keeps one copy.
  llvm::GlobalVariable *text(llvm::StringRef value);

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
  SourceFiles files{module};
  std::vector<Frame> frames;
  llvm::DenseMap<std::pair<const MarkedFunction *, unsigned>, uint32_t> indexes;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, uint32_t> lines;
  llvm::StringMap<llvm::GlobalVariable *> texts;
  llvm::GlobalVariable *table = nullptr;
};

} // namespace bough

#endif
