// The records of one recording, checked and linked. Whatever reads an `Image`
// can follow its pointers and indexes without checking them again.

#ifndef BOUGH_RECORDING_IMAGE_H
#define BOUGH_RECORDING_IMAGE_H

#include "abi/Samples.h"
#include "symbolize/Symbolizer.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bough::recording {

constexpr uint32_t None = UINT32_MAX;

/// What the first records say about the process.
struct Process {
  abi::RecordingHeader header;
  std::map<std::string, std::string> properties;
  /// A process withdraws its checksum if instrumented code runs after it was
  /// taken.
  enum class Checksum { None, Withdrawn, Holds, Fails };
  Checksum checksum = Checksum::None;

  bool has(uint32_t flag) const { return header.flags & flag; }
  std::string property(const std::string &name) const {
    const auto found = properties.find(name);
    return found == properties.end() ? "" : found->second;
  }
};

struct ImageModule : ModuleFile {
  uint32_t offset = 0;
  bool instrumented = false;
};

struct ImageFrame {
  std::string_view name, file;
  abi::FrameInfo info;
  uint32_t module = None; ///< Where it was first met.
};

/// The parts of an `abi::CostTable`.
struct ImageCosts {
  uint32_t sumCount;
  abi::TextOffset compiler, flags;
  std::vector<abi::Addend> addends;
  std::vector<abi::CostPlace> places;
  std::vector<abi::Charge> charges;
  std::vector<abi::TextOffset> unpriced; ///< By site.
  std::string_view text;

  std::string_view textAt(abi::TextOffset offset) const {
    return text.data() + offset;
  }
};

/// The line that a call is written on.
struct CallingLine {
  std::string_view file;
  uint32_t number = 0; ///< 0 if it is not known.

  auto operator<=>(const CallingLine &) const = default;
};

/// What the table of abi/Calls.h says of a site.
struct ImageCall {
  CallingLine line;
  /// Empty unless the call names a function of another object file.
  std::string_view callee;
  /// The number of calls to `callee` is the sum of these counters, each
  /// multiplied by its weight.
  std::vector<std::pair<uint32_t, int64_t>> terms;
};

struct ImageFunction {
  uint32_t module;
  uint64_t address;
  abi::Mode mode;
  uint32_t ownNode, counterCount;
  std::vector<abi::Node> nodes; ///< Their frames are indexes.
  std::vector<abi::Site> sites;
  std::vector<abi::Term> terms;
  std::optional<ImageCosts> costs;
  /// The first of these is indexed by node, and the second by site. Both are
  /// empty in code from release 0.1.
  std::vector<CallingLine> callingLines;
  std::vector<ImageCall> calls;
};

/// A node of a block; the block is `None` outside all instrumented calls.
struct Position {
  uint32_t block = None;
  uint32_t node = 0;
  uint32_t site = 0; ///< If the position is that of a slot.
};

struct ImageBlock {
  uint32_t function, thread;
  Position caller; ///< In an earlier block.
  bool collapsed;
  uint32_t keyOffset, shadowOffset;
  uint32_t flags; ///< Of `abi::BlockFlags`.
  /// Where its counts begin in `settledCounts`, if tags have divided them.
  uint32_t settled = None;
};

struct ImageSample {
  uint32_t thread, module;
  Position position;
  uint32_t count;
  uint64_t address, cpuNanos;
  uint32_t caller = None; ///< Among the image's `stackCalls`.
  uint32_t flags = abi::CallersMissing;
};

/// A call on the stack of a sample.
struct ImageStackCall {
  uint32_t module;
  uint32_t caller; ///< An earlier one, or `None`.
  uint64_t address;
};

/// A record of abi/Measures.h.
struct ImageMeasure {
  abi::RecordKind kind;
  uint32_t thread;
  Position position;
  std::string_view bytes;
};

/// A call inside a recursion that has spent its budget, and one of that
/// recursion's functions.
struct ImageRecursion {
  Position position;
  uint32_t frame;
};

/// One recording. It points into the bytes that it was parsed from, which must
/// outlive it.
struct Image {
  std::string_view bytes;
  Process process;
  std::vector<ImageModule> modules;
  std::vector<ImageFrame> frames;
  std::vector<std::vector<char>> unpackedNames; ///< Frames refer to these too.
  std::vector<ImageFunction> functions;
  /// The symbols of `functions`.
  std::set<uint32_t> symbols;
  /// The symbols of the functions that Bough compiled, but that have no
  /// descriptor.
  std::set<uint32_t> ownSymbols;
  std::vector<abi::ThreadRecord> threads;
  std::vector<ImageBlock> blocks;
  std::vector<ImageSample> samples;
  std::vector<ImageStackCall> stackCalls;
  std::vector<ImageMeasure> measures;
  std::map<uint64_t, std::string_view> tags; ///< By number.
  std::vector<uint64_t> settledCounts;
  std::vector<ImageRecursion> recursions;
  /// A sorted index of the blocks. Each entry is the offset of a block's key,
  /// and the block's index.
  std::vector<std::pair<uint32_t, uint32_t>> blocksByOffset;

  /// What the slot at an offset stands for; nothing if there is none.
  std::optional<Position> positionOf(uint32_t slot) const;
  /// `None` if there is no module at that offset.
  uint32_t moduleAt(uint64_t offset) const;

  /// Leaves out what was counted during pauses.
  uint64_t counter(const ImageBlock &block, uint32_t index) const;
};

/// Parses and checks a recording. This and parseProcess() throw an `Error` that
/// says what is wrong; the caller has to add the name of the file.
Image parseImage(std::string_view bytes);
/// Needs only the first `ProcessBytes` of a file.
Process parseProcess(std::string_view head);
constexpr size_t ProcessBytes = 32 << 10;

} // namespace bough::recording

#endif
