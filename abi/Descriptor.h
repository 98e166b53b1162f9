// What instrumented code and the runtime agree on.
//
// Each instrumented machine function has a constant *descriptor*, and the
// runtime gives it a *block* of memory for each calling context in which it
// runs. A block holds the function's *counters*, and a *slot* for each place
// where it makes a call. A slot caches the block of the function that was last
// called from there.
//
// The thread-local *context ID*, `current`, points at the slot of the call that
// is under way. So a function usually finds its block by two loads, and asks
// the runtime only if the slot is empty or holds another's block:
//
//   entry:        slot = current;  block = *slot;
//                 if (block->key != KEY) block = miss(slot, &descriptor);
//   before call:  current = &block->slots[k]
//   return:       current = slot
//
// The descriptor says what the counters and slots mean in the source. Suppose
// that `main` has a loop, into which `step` was inlined, and that `step` calls
// `log`. The descriptor of `main` then has three *frames*, which form a tree of
// *nodes* below the caller:
//
//   node 0  the caller
//   node 1    main         calls = counter 0
//   node 2      the loop   calls = counter 0, iterations = counter 1
//   node 3        step     calls = counter 1;  slot 0 is its call of `log`
//
// Each of those four equations is a *term*, and the slot is described by a
// *site*.
//
// The comment on each symbol below begins with its type.

#ifndef BOUGH_ABI_DESCRIPTOR_H
#define BOUGH_ABI_DESCRIPTOR_H

#include "abi/Calls.h"
#include "abi/Cost.h"

#include <cstddef>
#include <cstdint>
#include <span>

/// `Slot *`, thread-local: the context ID. An executable may define it too.
#define BOUGH_CURRENT "__bough_current"
/// `Slot`: what the context ID points at outside all instrumented calls.
#define BOUGH_ROOT_SLOT "__bough_root_slot"
/// `Block *(Slot *, const Descriptor *)`, `preserve_most`: returns the block
/// for a call through this slot, and caches it there. The suffix is the version
/// of the layouts in this file.
#define BOUGH_MISS "__bough_miss_v1"
/// The same for x86-64, but takes its arguments in r10 and r11, returns the
/// block in r11, and keeps all other general and SSE registers. The stack need
/// not be aligned.
#define BOUGH_FIND "__bough_find_v2"
/// The same, for a caller that has moved its stack pointer down by
/// `BOUGH_RED_ZONE` bytes, so that the call does not overwrite its red zone.
#define BOUGH_FIND_BELOW "__bough_find_below_v2"
#define BOUGH_RED_ZONE "128"
/// The name by which objects from release 0.1 call `BOUGH_FIND_BELOW`. Newer
/// objects use the newer names, so that they fail to link with that release's
/// runtime, which cannot read packed descriptors.
#define BOUGH_RELEASED_FIND "__bough_find_v1"
/// `void()`: the process is about to `exec` or to end without destructors.
#define BOUGH_LEAVING "__bough_leaving"
/// `void()`: the call that `BOUGH_LEAVING` announced has failed, and the
/// process goes on.
#define BOUGH_STAYING "__bough_staying"
/// `void()`: the process may be about to lose access to its recording's path.
#define BOUGH_CONFINING "__bough_confining"
/// `void(long number, long, long, long)`: the program is about to make this
/// system call, which may install a seccomp filter.
#define BOUGH_BEFORE_SYSTEM_CALL "__bough_before_system_call"
/// `void(void *rules, seccomp_export_bpf)`: the program is about to install
/// these rules with libseccomp's `seccomp_load`.
#define BOUGH_BEFORE_SECCOMP_LOAD "__bough_before_seccomp_load"
/// `void *`, thread-local: the stack pointer at the innermost call that a
/// function with an `UnknownCaller` has made in place of a jump.
#define BOUGH_TAIL_FRAME "__bough_tail_frame"

namespace bough::abi {

/// A pointer that needs no relocation: the distance from itself to its target.
template <typename T>
struct Relative {
  int32_t distance;

  const T *get() const {
    return reinterpret_cast<const T *>(reinterpret_cast<intptr_t>(this) +
                                       distance);
  }
};

/// A `Line` is a stretch of code on one line. It has a count but is no context.
enum class FrameKind : uint8_t { Function, Loop, Region, Line };

enum FrameFlags : uint8_t {
  LocalFrame = 1,  ///< Has internal linkage.
  SystemFrame = 2, ///< Is defined in a system header.
  ListedName = 4,  ///< See abi/Packing.h.
};

struct FrameInfo {
  uint32_t line;
  /// The DWARF base discriminator of the code directly in this loop or region.
  uint16_t scope;
  FrameKind kind;
  uint8_t flags;
};

/// A function, loop or region of the source.
struct Frame {
  uint64_t id; ///< Equal in every object file that holds the frame.
  /// A linkage name, a region's name, or a loop's place in its nest ("2.1").
  Relative<char> name;
  Relative<char> file;
  FrameInfo info;
};

/// A frame at its place among those that make up one machine function. Node 0
/// has no frame and stands for the caller. Parents come before children. A
/// function that is inlined on several lines has a node for each.
struct Node {
  uint32_t parent;
  uint32_t frame; ///< An index into `frames`; in a recording, an offset.
};

/// What a `Term` counts.
enum class Count : uint16_t {
  Calls,
  Iterations,
  Line,
  // The classes of operation.
  Integer,
  Floating,
  Load,
  Store,
  Branch,
  Call,
  Atomic,
  /// How often a loop that counts in a register was entered, less how often it
  /// was left. If this is not 0, the iterations of some run are missing.
  Unfinished,
  /// How often a signal handler was called for a fault, less how often it
  /// returned. If this is not 0, the code that faulted was cut short.
  Faults,
  // In the sharing mode, floating-point operations by the motif of their loop.
  // Those that have none are `Floating`.
  Stencil,     ///< Adds up neighbouring elements of an array.
  Products,    ///< Adds up products, as of matrices and vectors.
  Butterflies, ///< Takes both the sum and the difference of pairs.
  Distances,   ///< Adds up the squares of differences.
  Forces,      ///< Does that, and takes quotients, roots or exponentials.
  Nonlinear,   ///< Only takes those.
  Last = Nonlinear,
};

/// A node's count is the sum of `weight * counter` over its terms.
struct Term {
  uint32_t node;
  uint32_t counter;
  int16_t weight;
  Count count;
};

/// What a slot stands for: the calls from one line of one node to one callee.
struct Site {
  static constexpr uint32_t Indirect = 0;

  uint32_t node;
  uint32_t callee; ///< The `symbol` of the callee's descriptor, or `Indirect`.
};

/// What a function measures besides its calls and loops.
enum class Mode : uint16_t {
#define BOUGH_MODE(constant, name, help) constant,
#include "abi/Modes.def"
};

/// Describes one machine function. It is followed by its nodes, sites and
/// terms, in `Mode::Cost` by a `CostTable`, and then by a `CallTable`.
///
/// Node 0 has no frame, so its `frame` field holds the size of the table of
/// calls instead. That is 0 in code from release 0.1, which has no such table.
struct Descriptor {
  /// A hash of all that is described, and always odd. As it is no address,
  /// blocks stay valid when modules are unloaded, reloaded or replaced.
  uint64_t key;
  Relative<Frame> frames;
  uint32_t symbol;  ///< A hash of the machine function's name.
  uint32_t ownNode; ///< 0 for a function that is no frame itself.
  uint32_t counterCount;
  uint32_t nodeCount;
  uint32_t siteCount;
  uint32_t termCount;
  Mode mode;
  /// If this is set, the tables that follow have the form in abi/Packing.h, and
  /// the accessors for them below do not apply.
  uint16_t isPacked;

  std::span<const Node> nodes() const {
    return {reinterpret_cast<const Node *>(this + 1), nodeCount};
  }
  std::span<const Site> sites() const {
    return {reinterpret_cast<const Site *>(nodes().data() + nodeCount),
            siteCount};
  }
  std::span<const Term> terms() const {
    return {reinterpret_cast<const Term *>(sites().data() + siteCount),
            termCount};
  }
  uint64_t bytesUpToTables() const {
    return sizeof *this + nodeCount * sizeof(Node) + siteCount * sizeof(Site) +
           termCount * sizeof(Term);
  }
  uint64_t bytes() const {
    const auto *table =
        reinterpret_cast<const CostTable *>(terms().data() + termCount);
    return bytesUpToTables() + (mode == Mode::Cost ? table->bytes : 0) +
           callTableBytes();
  }
  uint32_t callTableBytes() const { return nodes().front().frame; }
  /// The names of callees and files, with which the table of calls ends.
  std::span<const Relative<char>> texts() const {
    if (!callTableBytes())
      return {};
    const char *end = reinterpret_cast<const char *>(this) + bytes();
    const uint32_t count =
        reinterpret_cast<const CallTable *>(end - callTableBytes())->textCount;
    return {reinterpret_cast<const Relative<char> *>(end) - count, count};
  }
};

/// A block pointer is the address of the block's key. Slots follow the key and
/// counters precede the header, so that both are found at small offsets that do
/// not depend on the number of the other:
///
///   ... counter 1, counter 0, BlockHeader (ends in the key), slot 0, slot 1
///   ...
struct BlockHeader {
  uint32_t caller;   ///< Offset of the slot that first led here; 0 at a root.
  uint32_t function; ///< Offset of the `FunctionRecord`; 0 if it is unused.
  uint64_t context;  ///< The runtime's own; means nothing in a file.
  uint32_t shadow;   ///< Offset of the `ShadowRecord`, or 0.
  uint32_t flags;
  uint64_t key;
};

enum BlockFlags : uint32_t {
  /// The entry is recursive and the caller does not rely on `current` being
  /// restored, so the function makes its tail calls as jumps.
  MayTailCall = 1,
  /// Stands for every context of one (caller, callee) pair.
  Collapsed = 2,
  /// The entry is recursive, but the caller may be uninstrumented code, which
  /// needs `current` to be restored. The function jumps only if its caller's
  /// stack pointer equals `BOUGH_TAIL_FRAME`. It then returns straight to a
  /// frame that restores. This flag overrides `MayTailCall`, which is all that
  /// older objects look at.
  UnknownCaller = 4,
  /// The block is entered from one line, but that line is reached along several
  /// paths of lines. See rt/Paths.h.
  MixesPaths = 1 << 8,
  /// The block is entered from several lines.
  MixesLines = 1 << 9,
  /// The block serves the calls inside a recursion. All such blocks lie below
  /// the one that began the recursion.
  Reentered = 1 << 10,
};

/// Byte offsets from a block pointer.
constexpr int64_t FlagsOffset =
    int64_t{offsetof(BlockHeader, flags)} - int64_t{offsetof(BlockHeader, key)};
constexpr int64_t slotOffset(int64_t slot) { return 8 * (slot + 1); }
constexpr int64_t counterOffset(int64_t counter) {
  return -int64_t{offsetof(BlockHeader, key)} - 8 * (counter + 1);
}

/// The most counters, and the most slots, of one machine function.
constexpr uint32_t MaxBlockWords = 1 << 18;

static_assert(sizeof(Frame) == 24 && sizeof(Node) == 8 && sizeof(Site) == 8);
static_assert(sizeof(Term) == 12 && sizeof(Descriptor) == 40);
static_assert(sizeof(BlockHeader) == 32 && offsetof(BlockHeader, key) == 24);

} // namespace bough::abi

#endif
