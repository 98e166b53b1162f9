// Turns the part of a sample's stack that lies below instrumented code into
// frames.

#ifndef BOUGH_RECORDING_LIBRARYSTACKS_H
#define BOUGH_RECORDING_LIBRARYSTACKS_H

#include "recording/Libraries.h"

#include <span>

namespace bough::recording {

/// An instruction of a sample's stack. The module is `None` in generated code.
struct Instruction {
  uint32_t module;
  uint64_t address;

  auto operator<=>(const Instruction &) const = default;
};

class LibraryStacks {
public:
  LibraryStacks(const Image &image, Symbolizer &symbolizer,
                Libraries &libraries, Builder &builder)
      : image(image), symbolizer(symbolizer), libraries(libraries),
        builder(builder) {}

  /// Whether the instruction is Bough's own.
  bool isProfiler(Instruction instruction);

  /// Returns the function that a call instruction names, even if that function
  /// then jumps to another. Returns none if it names no function.
  FrameId calleeOf(Instruction call);

  /// Returns the frames of `stack`. Both have the outermost first. `entry` is
  /// the name under which the first function was called, if that is known.
  std::vector<FrameId> framesOf(FrameId entry,
                                std::span<const Instruction> stack);

  /// Given a thread's whole stack, removes what libc runs before `main` or
  /// before a start routine.
  std::span<const Instruction> withoutStart(std::span<const Instruction> stack);

private:
  std::string symbolAt(Instruction instruction);
  FrameId frameAt(Instruction instruction);

  const Image &image;
  Symbolizer &symbolizer;
  Libraries &libraries;
  Builder &builder;
  std::map<Instruction, FrameId> frames, callees;
};

} // namespace bough::recording

#endif
