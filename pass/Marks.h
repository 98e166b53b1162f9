// What the three passes leave in the IR for one another. `MarkPass` inserts
// *marks*, each of which stands for one event in the source, such as the entry
// to a function. `CountPass` replaces them by fewer *increments* of numbered
// counters, and notes in metadata how the count of each mark follows from
// those. `LowerPass` turns the increments into code and the metadata into
// descriptors.
//
// A debug location names a source context: its `inlinedAt` chain gives the
// functions, and each link's base discriminator the loop or region in that
// function. Discriminators reach DWARF, where samples find their loop, and
// unlike made-up inlined scopes they change nothing that a debugger shows.

#ifndef BOUGH_PASS_MARKS_H
#define BOUGH_PASS_MARKS_H

#include "abi/Descriptor.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace bough {

/// Counts one call or iteration in the context of `location`.
struct Mark {
  abi::Count count;
  llvm::DILocation *location;
  /// Tells the `Line` marks of a function apart. `countCalls` also uses it, for
  /// the index of a call.
  unsigned stretch = 0;
  bool undoes = false;              ///< Counts one less instead.
  llvm::Value *condition = nullptr; ///< If set, counts only when that is true.
};

/// A mark is a call to `llvm.var.annotation` with null pointers, or to
/// `llvm.annotation` of its condition.
void insertMark(llvm::BasicBlock::iterator before, Mark mark);
std::optional<Mark> asMark(const llvm::Instruction &instruction);

/// Adds `amount` to a counter.
struct Increment {
  unsigned counter;
  llvm::Value *amount;
};

/// An increment is a call to `llvm.annotation` of its amount, with null
/// pointers.
void insertIncrement(llvm::IRBuilder<> &builder, Increment increment);
std::optional<Increment> asIncrement(const llvm::Instruction &instruction);
bool hasIncrements(const llvm::Function &function);

/// Says that each unit of a counter adds `weight` to the count of a mark.
struct Share {
  Mark mark;
  int weight = 1;
};

/// Numbers a new counter of the module.
unsigned addCounter(llvm::Module &module, llvm::ArrayRef<Share> shares);
llvm::SmallVector<Share> sharesOfCounter(const llvm::Module &module,
                                         unsigned counter);

/// In the lines mode, the module's first counter is never incremented. Its
/// shares serve as a list of every `Line` mark, including those that the
/// optimizer will remove because they cannot run.
constexpr unsigned AllLinesCounter = 0;

/// A loop or region. A function numbers its scopes from 1; 0 is itself.
struct Scope {
  unsigned parent;
  abi::FrameKind kind;
  llvm::StringRef name; ///< As in `abi::Frame`.
  llvm::DILocation *start;
};

/// The most scopes of one function, which is what a base discriminator can
/// hold.
constexpr unsigned MaxScopes = 4095;

/// Returns `location` placed in scope number `scope`.
llvm::DILocation *inScope(llvm::DILocation *location, unsigned scope);

/// Notes that `function` is a frame.
void addMarkedFunction(llvm::Function &function, llvm::ArrayRef<Scope> scopes);

/// A function that was marked, though it may no longer exist on its own.
class MarkedFunction {
public:
  explicit MarkedFunction(const llvm::MDNode *node) : node(node) {}

  llvm::StringRef name() const;
  unsigned scopeCount() const { return node->getNumOperands() - 1; }
  Scope scope(unsigned number) const;

private:
  const llvm::MDNode *node;
};

/// Finds the marked functions of a module by their debug information.
class MarkedFunctions {
public:
  explicit MarkedFunctions(const llvm::Module &module);

  /// Also finds the clones of a function, such as the parts of a coroutine.
  const MarkedFunction *find(const llvm::DISubprogram *subprogram) const;

private:
  llvm::StringMap<MarkedFunction> byName;
};

/// How far a module has been instrumented. It may pass through a pipeline more
/// than once, as when bitcode is compiled again, and must not be counted twice.
enum class Stage { Untouched, Marked, Lowered };
Stage stageOf(const llvm::Module &module);
/// `Lowered` also removes all of the above from the module.
void setStage(llvm::Module &module, Stage stage);

} // namespace bough

#endif
