// Reads `.eh_frame`, which says for each instruction where its function keeps
// the caller's registers. Section 6.4 of DWARF 5 defines the format, and the
// Linux Standard Base says how `.eh_frame` departs from it.
//
// Nothing here locks, allocates or makes a system call.

#ifndef BOUGH_RT_UNWINDTABLE_H
#define BOUGH_RT_UNWINDTABLE_H

#include <cstddef>
#include <cstdint>

namespace bough::rt {

/// DWARF's numbers for x86-64. The last register is the instruction pointer.
constexpr unsigned StackPointer = 7, InstructionPointer = 16,
                   RegisterCount = 17;

/// Takes DWARF's kinds of number off a range of bytes.
struct Cursor {
  const uint8_t *next, *end;

  bool atEnd() const { return next >= end; }

  /// Gives zero past the end.
  template <typename T>
  T take() {
    T value = 0;
    if (next + sizeof value <= end)
      __builtin_memcpy_inline(&value, next, sizeof value);
    next += sizeof value;
    return value;
  }
  uint64_t takeUnsigned() { return takeVariable(false); }
  int64_t takeSigned() { return takeVariable(true); }
  /// Takes a length, and then as many bytes.
  Cursor takeBlock();
  /// `encoding` is one of the `DW_EH_PE` values.
  uint64_t takePointer(uint8_t encoding);

private:
  uint64_t takeVariable(bool isSigned);
};

/// How to find a value of the caller's. The canonical frame address, or CFA, is
/// the caller's stack pointer.
struct Rule {
  enum Kind : uint8_t {
    Unchanged,
    Undefined,
    SavedAtOffset, ///< From the CFA.
    IsOffset,
    InRegister,
    SavedAtExpression,
    IsExpression,
  } kind;
  /// An offset, a register, or an expression's place in its `UnwindEntry`.
  int32_t operand;
};

/// The rules at one instruction.
struct Row {
  Rule frameAddress; ///< `InRegister` plus `frameOffset`, or `IsExpression`.
  int64_t frameOffset;
  Rule registers[RegisterCount];
};

/// What the table has on one function.
class UnwindEntry {
public:
  /// Returns false if no loaded module describes the code at `address`.
  bool find(uint64_t address);

  /// Returns false if the entry is malformed or too involved.
  bool rowAt(uint64_t address, Row &row) const;
  Cursor expressionOf(Rule rule) const;

  uint64_t start;
  /// The function returns from a signal handler, so its "caller" was
  /// interrupted and made no call.
  bool isSignalFrame;

private:
  bool readCommonPart(const uint8_t *record);
  bool run(Cursor program, uint64_t address, const Row &initial,
           Row &row) const;

  Cursor initialInstructions, instructions;
  uint64_t codeUnit;
  int64_t dataUnit;
  uint8_t pointerEncoding;
  bool hasAugmentation;
};

} // namespace bough::rt

#endif
