// Reads `.eh_frame`, which says for each instruction where its function keeps
// the caller's registers. Section 6.4 of DWARF 5 defines the format, and the
// Linux Standard Base says how `.eh_frame` departs from it.
//
// Nothing here locks, allocates or makes a system call.

#ifndef BOUGH_RT_UNWINDTABLE_H
#define BOUGH_RT_UNWINDTABLE_H

#include "rt/Cursor.h"
#include "rt/machine/Machine.h"

namespace bough::rt {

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
  /// The register whose value in the caller is the return address.
  uint64_t returnColumn;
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
