#include "pass/sharing/SourceLines.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace bough {

const DILocation *locationOf(const Instruction &instruction) {
  const DILocation *own = instruction.getDebugLoc();
  if (own && own->getLine())
    return own;
  constexpr unsigned Farthest = 32;
  const Instruction *next = &instruction;
  for (unsigned step = 0; next && step < Farthest;
       ++step, next = next->getNextNode())
    if (const DILocation *location = next->getDebugLoc();
        location && location->getLine())
      return location;
  return own;
}

GlobalVariable *SourceLineTable::lineOf(const Instruction &instruction,
                                        abi::sharing::Arithmetic arithmetic) {
  const DILocation *location = locationOf(instruction);
  for (const DILocation *outer = location; outer;
       outer = outer->getInlinedAt()) {
    if (!files[outer->getFile()].system) {
      location = outer;
      break;
    }
  }
  const StringRef path =
      location ? StringRef(files[location->getFile()].path) : "";
  const unsigned number = location ? location->getLine() : 0;

  IRBuilder<> builder(module.getContext());
  Constant *&name = names[path];
  if (!name)
    name = builder.CreateGlobalString(path, "__bough_text", 0, &module);
  const auto kind = static_cast<uint16_t>(arithmetic);
  GlobalVariable *&line = lines[{name, number, kind}];
  if (!line) {
    Constant *fields =
        ConstantStruct::getAnon({builder.getInt16(0), builder.getInt16(kind),
                                 builder.getInt32(number), name});
    line =
        new GlobalVariable(module, fields->getType(), /*isConstant=*/false,
                           GlobalValue::PrivateLinkage, fields, "__bough_line");
    // Every write reads it, so it must not lie beside the program's variables.
    line->setSection("bough_lines");
  }
  return line;
}

} // namespace bough
