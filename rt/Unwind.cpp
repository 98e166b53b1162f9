#include "rt/Unwind.h"

#include "rt/Table.h"
#include "rt/UnwindTable.h"

#include <iterator>
#include <optional>

namespace bough::rt {
namespace {

/// Bounds the time that one sample takes.
constexpr size_t MostSteps = 160;

/// Holds the address at which each instrumented function starts.
Table instrumented;

enum Operation : uint8_t {
  Dereference = 0x06,
  Constant1 = 0x08,
  ConstantUnsigned = 0x10,
  ConstantSigned = 0x11,
  And = 0x1a,
  Minus = 0x1c,
  Multiply = 0x1e,
  Plus = 0x22,
  PlusConstant = 0x23,
  ShiftLeft = 0x24,
  AtLeast = 0x2a,
  FirstLiteral = 0x30,
  LastLiteral = 0x4f,
  FirstRegister = 0x70,
};

/// Reads memory that may not be there: a stack may be damaged, be in the middle
/// of a switch, or have a wrong table.
class CarefulReader {
public:
  std::optional<uint64_t> wordAt(uint64_t address) {
    if (!isReadable(address) || !isReadable(address + sizeof(uint64_t) - 1))
      return std::nullopt;
    uint64_t word;
    __builtin_memcpy_inline(&word, reinterpret_cast<void *>(address),
                            sizeof word);
    return word;
  }

private:
  /// Asks the kernel whether the page can be read, by passing it a word there
  /// as a mask of signals to block. That fails if the page is not there. If it
  /// succeeds it has no effect, because all signals are blocked already.
  bool isReadable(uint64_t address) {
    const uint64_t page = address & ~(SmallestPageBytes - 1);
    if (!page)
      return false;
    if (page != knownPage && sys(SYS_rt_sigprocmask, SIG_BLOCK, address & ~7,
                                 nullptr, sizeof(uint64_t)) != 0)
      return false;
    knownPage = page;
    return true;
  }

  uint64_t knownPage = 0;
};

/// Steps from a frame to its caller, and keeps the registers of the present
/// one.
class Walker {
public:
  explicit Walker(const ucontext_t &state) {
    for (unsigned number = 0; number < RegisterCount; ++number)
      registers[number] = registerIn(state, number);
  }

  /// A return address may lie past the end of the function that made the call.
  uint64_t address() const {
    return registers[InstructionPointer] - (wasInterrupted ? 0 : 1);
  }

  enum class Step { Made, Outermost, Failed };

  Step toCaller(const UnwindEntry &entry) {
    Row row;
    if (!entry.rowAt(address(), row))
      return Step::Failed;
    if (row.registers[entry.returnColumn].kind == Rule::Undefined)
      return Step::Outermost;
    const auto frame = valueOf(entry, row.frameAddress, 0);
    if (!frame)
      return Step::Failed;
    const uint64_t frameAddress =
        *frame +
        (row.frameAddress.kind == Rule::InRegister ? row.frameOffset : 0);

    uint64_t callers[RegisterCount];
    copyBytes(callers, registers, sizeof callers);
    callers[StackPointer] = frameAddress;
    callers[InstructionPointer] = 0;
    for (unsigned number = 0; number < RegisterCount; ++number)
      if (const Rule rule = row.registers[number]; rule.kind != Rule::Unchanged)
        callers[number] = valueOf(entry, rule, frameAddress).value_or(0);
    callers[InstructionPointer] = plainAddress(callers[entry.returnColumn]);
    // A table that loses track of the link register leads back to this frame.
    if (callers[InstructionPointer] == registers[InstructionPointer] &&
        callers[StackPointer] == registers[StackPointer])
      return Step::Failed;
    copyBytes(registers, callers, sizeof callers);
    wasInterrupted = entry.isSignalFrame;
    return registers[InstructionPointer] ? Step::Made : Step::Failed;
  }

  /// Handles the two kinds of code that are known to lack an unwind table. Some
  /// linkers write none for their stubs, which only jump through a pointer and
  /// leave the stack as the call made it. And some kernels have none for the
  /// return from a signal handler.
  Step toCallerWithoutTable() {
    const uint64_t stack = registers[StackPointer];
    const uint64_t code =
        memory.wordAt(registers[InstructionPointer]).value_or(0);
    if (const auto offset = interruptedRegistersOffset(code)) {
      for (unsigned number = 0; number < RegisterCount; ++number)
        registers[number] =
            memory.wordAt(stack + *offset + number * sizeof(uint64_t))
                .value_or(0);
      wasInterrupted = true;
    } else if (wasInterrupted && isStub(code)) {
      undoCall(registers, memory.wordAt(stack).value_or(0));
      wasInterrupted = false;
    } else {
      return Step::Failed;
    }
    return registers[InstructionPointer] ? Step::Made : Step::Failed;
  }

private:
  std::optional<uint64_t> valueOf(const UnwindEntry &entry, Rule rule,
                                  uint64_t frameAddress) {
    switch (rule.kind) {
    case Rule::SavedAtOffset:
      return memory.wordAt(frameAddress + rule.operand);
    case Rule::IsOffset:
      return frameAddress + rule.operand;
    case Rule::InRegister:
      if (static_cast<unsigned>(rule.operand) >= RegisterCount)
        return std::nullopt;
      return registers[rule.operand];
    case Rule::SavedAtExpression:
      return memory.wordAt(
          evaluate(entry.expressionOf(rule), frameAddress).value_or(0));
    case Rule::IsExpression:
      return evaluate(entry.expressionOf(rule), frameAddress);
    default:
      return std::nullopt;
    }
  }

  static std::optional<uint64_t> combine(uint8_t operation, uint64_t left,
                                         uint64_t right) {
    switch (operation) {
    case And:
      return left & right;
    case Minus:
      return left - right;
    case Multiply:
      return left * right;
    case Plus:
      return left + right;
    case ShiftLeft:
      return left << (right & 63);
    case AtLeast:
      return static_cast<int64_t>(left) >= static_cast<int64_t>(right);
    default:
      return std::nullopt;
    }
  }

  /// Knows the operations that stubs, signal frames, realigned stacks and the
  /// assembly code of cryptographic libraries use.
  std::optional<uint64_t> evaluate(Cursor program, uint64_t frameAddress) {
    uint64_t values[8];
    size_t size = 0;
    values[size++] = frameAddress;
    while (!program.atEnd()) {
      const auto operation = program.take<uint8_t>();
      std::optional<uint64_t> value;
      if (operation >= FirstLiteral && operation <= LastLiteral)
        value = operation - FirstLiteral;
      else if (const unsigned number = operation - FirstRegister;
               number < RegisterCount)
        value = registers[number] + program.takeSigned();
      else if (operation == Constant1)
        value = program.take<uint8_t>();
      else if (operation == ConstantUnsigned)
        value = program.takeUnsigned();
      else if (operation == ConstantSigned)
        value = program.takeSigned();
      else if (operation == Dereference)
        value = memory.wordAt(values[--size]);
      else if (operation == PlusConstant)
        value = values[--size] + program.takeUnsigned();
      else if (size >= 2) {
        size -= 2;
        value = combine(operation, values[size], values[size + 1]);
      }
      if (!value || size == std::size(values))
        return std::nullopt;
      values[size++] = *value;
    }
    return values[size - 1];
  }

  uint64_t registers[RegisterCount];
  bool wasInterrupted = true;
  CarefulReader memory;
};

} // namespace

void noteInstrumented(const void *code) {
  UnwindEntry entry;
  if (entry.find(reinterpret_cast<uint64_t>(code)) &&
      !instrumented.find<void>(entry.start, 0))
    instrumented.insert(entry.start, 0, &instrumented);
}

bool Stack::push(Frame frame) {
  size_t kept = size ? 1 : 0;
  for (size_t index = kept; index < size; ++index)
    if (frames[index].function != frame.function)
      frames[kept++] = frames[index];
  if (kept == std::size(frames))
    return false;
  frames[kept] = frame;
  size = kept + 1;
  return true;
}

Stack::Stack(const ucontext_t &state) {
  using Step = Walker::Step;
  Walker walker(state);
  Step step = Step::Made;
  for (size_t steps = 0; step == Step::Made && steps < MostSteps; ++steps) {
    const uint64_t address = walker.address();
    UnwindEntry entry;
    const bool isDescribed = entry.find(address);
    if (!push({address, isDescribed ? entry.start : address}))
      return;
    if (!isDescribed)
      step = walker.toCallerWithoutTable();
    else if (instrumented.find<void>(entry.start, 0))
      step = Step::Outermost;
    else
      step = walker.toCaller(entry);
  }
  isWhole = step == Step::Outermost;
}

} // namespace bough::rt
