#include "rt/UnwindTable.h"

#include "rt/FindObject.h"
#include "rt/System.h"

#include <algorithm>
#include <span>

namespace bough::rt {
namespace {

enum Encoding : uint8_t {
  Word = 0x00,
  Unsigned = 0x01,
  Unsigned2 = 0x02,
  Unsigned4 = 0x03,
  Signed = 0x09,
  Signed2 = 0x0a,
  Signed4 = 0x0b,
  FormatBits = 0x0f,
  FromHere = 0x10,
  FromHeader = 0x30,
  BaseBits = 0x70,
};

enum Instruction : uint8_t {
  Nop,
  SetLocation,
  Advance1,
  Advance2,
  Advance4,
  OffsetExtended,
  RestoreExtended,
  SetUndefined,
  SameValue,
  SetRegister,
  RememberState,
  RestoreState,
  DefineFrame,
  DefineFrameRegister,
  DefineFrameOffset,
  DefineFrameExpression,
  Expression,
  OffsetExtendedSigned,
  DefineFrameSigned,
  DefineFrameOffsetSigned,
  ValueOffset,
  ValueOffsetSigned,
  ValueExpression,
  // On AArch64, these say whether the return address is signed.
  ToggleSigningWithPlace = 0x2c,
  ToggleSigning,
  ArgumentsSize,
  // These hold their first operand in their low six bits.
  Advance = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
};

/// `.eh_frame_hdr` as all linkers write it. A sorted index follows.
struct Header {
  uint8_t version, tableEncoding, countEncoding, indexEncoding;
  int32_t table;
  uint32_t count;
};

/// Both are distances from the header.
struct IndexEntry {
  int32_t function, record;
};

/// The record of the last function that starts at or before `address`.
const uint8_t *searchIndex(const Header &header, uint64_t address) {
  if (header.version != 1 || (header.tableEncoding & FormatBits) != Signed4 ||
      header.countEncoding != Unsigned4 ||
      header.indexEncoding != (FromHeader | Signed4))
    return nullptr;
  const auto *base = reinterpret_cast<const uint8_t *>(&header);
  const std::span index(reinterpret_cast<const IndexEntry *>(&header + 1),
                        header.count);
  const auto after = std::ranges::upper_bound(
      index, static_cast<int64_t>(address - reinterpret_cast<uint64_t>(base)),
      {}, &IndexEntry::function);
  return after == index.begin() ? nullptr : base + after[-1].record;
}

/// A record begins with its length. The 64-bit form counts as empty.
Cursor contentOf(const uint8_t *record) {
  Cursor head{record, record + 4};
  const auto bytes = head.take<uint32_t>();
  return {head.end, head.end + (bytes == UINT32_MAX ? 0 : bytes)};
}

void copyRow(Row &to, const Row &from) { copyBytes(&to, &from, sizeof to); }

/// `encoding` is one of the `DW_EH_PE` values.
uint64_t takePointer(Cursor &from, uint8_t encoding) {
  const uint64_t base = (encoding & BaseBits) == FromHere
                            ? reinterpret_cast<uint64_t>(from.next)
                            : 0;
  switch (encoding & FormatBits) {
  case Unsigned:
    return base + from.takeUnsigned();
  case Unsigned2:
    return base + from.take<uint16_t>();
  case Unsigned4:
    return base + from.take<uint32_t>();
  case Signed:
    return base + from.takeSigned();
  case Signed2:
    return base + from.take<int16_t>();
  case Signed4:
    return base + from.take<int32_t>();
  default:
    return base + from.take<uint64_t>();
  }
}

} // namespace

bool UnwindEntry::readCommonPart(const uint8_t *record) {
  Cursor content = contentOf(record);
  if (content.take<uint32_t>() != 0)
    return false;
  content.take<uint8_t>(); // The version.
  Cursor letters = content;
  while (content.take<uint8_t>()) {
  }
  codeUnit = content.takeUnsigned();
  dataUnit = content.takeSigned();
  returnColumn = content.takeUnsigned();
  if (returnColumn >= RegisterCount)
    return false;

  pointerEncoding = Word;
  isSignalFrame = false;
  hasAugmentation = letters.take<char>() == 'z';
  Cursor data = hasAugmentation ? content.takeBlock() : content;
  while (const char letter = hasAugmentation ? letters.take<char>() : 0) {
    if (letter == 'R')
      pointerEncoding = data.take<uint8_t>();
    else if (letter == 'P') // The personality routine.
      takePointer(data, data.take<uint8_t>());
    else if (letter == 'L') // The encoding of the table of handlers.
      data.take<uint8_t>();
    else if (letter == 'S')
      isSignalFrame = true;
  }
  initialInstructions = content;
  return true;
}

bool UnwindEntry::find(uint64_t address) {
  dl_find_object object;
  if (!findObject(reinterpret_cast<void *>(address), object) ||
      !object.dlfo_eh_frame)
    return false;
  const uint8_t *record =
      searchIndex(*static_cast<const Header *>(object.dlfo_eh_frame), address);
  if (!record)
    return false;
  instructions = contentOf(record);
  const auto distance = instructions.take<uint32_t>();
  if (!distance || !readCommonPart(record + 4 - distance))
    return false;
  start = takePointer(instructions, pointerEncoding);
  const uint64_t bytes =
      takePointer(instructions, pointerEncoding & FormatBits);
  if (hasAugmentation)
    instructions.takeBlock();
  return address - start < bytes;
}

Cursor UnwindEntry::expressionOf(Rule rule) const {
  const uint8_t *place = instructions.next + rule.operand;
  const bool isOwn = place >= instructions.next && place < instructions.end;
  return Cursor{place, isOwn ? instructions.end : initialInstructions.end}
      .takeBlock();
}

bool UnwindEntry::run(Cursor program, uint64_t address, const Row &initial,
                      Row &row) const {
  Row remembered[3];
  size_t depth = 0;
  const auto set = [&](uint64_t number, Rule::Kind kind, int64_t operand = 0) {
    if (number < RegisterCount)
      row.registers[number] = {kind, static_cast<int32_t>(operand)};
  };
  const auto restore = [&](uint64_t number) {
    if (number < RegisterCount)
      row.registers[number] = initial.registers[number];
  };
  const auto takeOffset = [&](bool isSigned) -> int64_t {
    return dataUnit *
           (isSigned ? program.takeSigned() : program.takeUnsigned());
  };
  const auto takeExpression = [&] {
    const auto place = static_cast<int32_t>(program.next - instructions.next);
    program.takeBlock();
    return place;
  };
  const auto takeFrameRegister = [&] {
    row.frameAddress = {Rule::InRegister,
                        static_cast<int32_t>(program.takeUnsigned())};
  };

  for (uint64_t location = start; !program.atEnd() && location <= address;) {
    const auto code = program.take<uint8_t>();
    const uint8_t low = code & 0x3f;
    switch (code < Advance ? code : code - low) {
    case Nop:
    case ToggleSigning: // `plainAddress` does not need to know.
    case ToggleSigningWithPlace:
      break;
    case SetLocation:
      location = takePointer(program, pointerEncoding);
      break;
    case Advance:
      location += codeUnit * low;
      break;
    case Advance1:
      location += codeUnit * program.take<uint8_t>();
      break;
    case Advance2:
      location += codeUnit * program.take<uint16_t>();
      break;
    case Advance4:
      location += codeUnit * program.take<uint32_t>();
      break;
    case Offset:
      set(low, Rule::SavedAtOffset, takeOffset(false));
      break;
    case OffsetExtended:
    case OffsetExtendedSigned: {
      const uint64_t number = program.takeUnsigned();
      set(number, Rule::SavedAtOffset, takeOffset(code != OffsetExtended));
      break;
    }
    case ValueOffset:
    case ValueOffsetSigned: {
      const uint64_t number = program.takeUnsigned();
      set(number, Rule::IsOffset, takeOffset(code != ValueOffset));
      break;
    }
    case Expression:
    case ValueExpression: {
      const uint64_t number = program.takeUnsigned();
      set(number,
          code == Expression ? Rule::SavedAtExpression : Rule::IsExpression,
          takeExpression());
      break;
    }
    case SetRegister: {
      const uint64_t number = program.takeUnsigned();
      set(number, Rule::InRegister, program.takeUnsigned());
      break;
    }
    case Restore:
      restore(low);
      break;
    case RestoreExtended:
      restore(program.takeUnsigned());
      break;
    case SetUndefined:
      set(program.takeUnsigned(), Rule::Undefined);
      break;
    case SameValue:
      set(program.takeUnsigned(), Rule::Unchanged);
      break;
    case RememberState:
      if (depth == std::size(remembered))
        return false;
      copyRow(remembered[depth++], row);
      break;
    case RestoreState:
      if (depth == 0)
        return false;
      copyRow(row, remembered[--depth]);
      break;
    case DefineFrame:
      takeFrameRegister();
      [[fallthrough]];
    case DefineFrameOffset:
      row.frameOffset = program.takeUnsigned();
      break;
    case DefineFrameSigned:
      takeFrameRegister();
      [[fallthrough]];
    case DefineFrameOffsetSigned:
      row.frameOffset = takeOffset(true);
      break;
    case DefineFrameRegister:
      takeFrameRegister();
      break;
    case DefineFrameExpression:
      row.frameAddress = {Rule::IsExpression, takeExpression()};
      break;
    case ArgumentsSize:
      program.takeUnsigned();
      break;
    default:
      return false;
    }
  }
  return true;
}

bool UnwindEntry::rowAt(uint64_t address, Row &row) const {
  Row initial;
  zeroBytes(&initial, sizeof initial);
  if (!run(initialInstructions, address, initial, initial))
    return false;
  copyRow(row, initial);
  return run(instructions, address, initial, row);
}

} // namespace bough::rt
