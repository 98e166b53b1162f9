#include "pass/Structors.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace bough {
namespace {

/// Whether `name` is a constructor's or destructor's, and which: `C` or `D`.
char kindOf(const std::string &name) {
  ItaniumPartialDemangler parser;
  if (parser.partialDemangle(name.c_str()) || !parser.isFunction() ||
      !parser.isCtorOrDtor())
    return 0;
  char *base = parser.getFunctionBaseName(nullptr, nullptr);
  const bool destroys = base && *base == '~';
  std::free(base);
  return destroys ? 'D' : 'C';
}

/// Finds the code of a variant, such as "D1", in a mangled name. The demangler
/// does not tell where it is, and the same letters may stand in an identifier
/// or in the name of an enclosing function. Only in the right place does
/// changing them turn a constructor into a destructor, or the reverse.
std::optional<size_t> findVariant(StringRef name, StringRef code) {
  name = name.split('.').first; // A clone has a suffix.
  if (!name.starts_with("_Z") || !name.contains(code) ||
      kindOf(name.str()) != code[0])
    return std::nullopt;
  for (size_t at = name.find(code); at != StringRef::npos;
       at = name.find(code, at + 1)) {
    const std::string opposite = code[0] == 'C' ? "D1" : "C1";
    if (kindOf(name.str().replace(at, code.size(), opposite)) == opposite[0])
      return at;
  }
  return std::nullopt;
}

constexpr StringRef CompleteConstructor = "C1", DeletingDestructor = "D0",
                    CompleteDestructor = "D1", BaseDestructor = "D2";

/// Whether `value` is `this` itself, loaded from the variable in which Clang
/// keeps it. The address of a member, or of a base that does not come first, is
/// computed by an offset and so is not, unless that member or base is empty.
bool isThis(const Value *value, const Function &function) {
  const auto *load = dyn_cast<LoadInst>(value);
  return load && any_of(function.getArg(0)->users(), [&](const User *user) {
           return getLoadStorePointerOperand(user) == load->getPointerOperand();
         });
}

/// The call by which a complete variant runs the body, unless it has a copy.
const CallBase *callOfBody(const Function &function) {
  const std::string base = frameNameOf(function);
  if (base == GlobalValue::dropLLVMManglingEscape(function.getName()))
    return nullptr;
  const auto calls = [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && call->getCalledOperand()->getName() == base &&
           isThis(call->getArgOperand(0), function);
  };
  const auto all = instructions(function);
  const auto found = find_if(all, calls);
  return found == all.end() ? nullptr : cast<CallBase>(&*found);
}

bool onlyDestroysBase(const Function &function) {
  if (function.arg_size() != 1 ||
      !findVariant(function.getName(), BaseDestructor))
    return false;
  unsigned bases = 0;
  for (const Instruction &instruction : instructions(function)) {
    if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
      const Value *stored = store->getValueOperand()->stripInBoundsOffsets();
      const bool setsVirtualTable = stored->getName().starts_with("_ZTV");
      if (!setsVirtualTable && !isa<AllocaInst>(store->getPointerOperand()))
        return false;
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      const StringRef callee = call->getCalledOperand()->getName();
      if (findVariant(callee, BaseDestructor) && call->arg_size() == 1 &&
          isThis(call->getArgOperand(0), function))
        ++bases;
      else if (callee != "__clang_call_terminate" &&
               !call->isDebugOrPseudoInst() && !call->isLifetimeStartOrEnd())
        return false;
    } else if (instruction.mayWriteToMemory() ||
               isa<BranchInst, SwitchInst>(instruction)) {
      return false;
    }
  }
  return bases == 1;
}

} // namespace

std::string frameNameOf(const Function &function) {
  std::string name =
      GlobalValue::dropLLVMManglingEscape(function.getName()).str();
  for (const StringRef code : {CompleteConstructor, CompleteDestructor})
    if (const auto at = findVariant(name, code))
      name[*at + 1] = '2';
  return name;
}

bool isForwardingStructor(const Function &function) {
  return findVariant(function.getName(), DeletingDestructor) ||
         callOfBody(function) || onlyDestroysBase(function);
}

/// The calls are made to look as if the base destructor had been inlined around
/// them. As no mark comes with that, it is counted only once.
void adoptVirtualBases(Function &function) {
  const CallBase *body = callOfBody(function);
  const Function *base = body ? body->getCalledFunction() : nullptr;
  DISubprogram *frame = base ? base->getSubprogram() : nullptr;
  if (!frame || !frame->isDefinition() || !body->getDebugLoc())
    return;
  for (Instruction &instruction : instructions(function)) {
    const DILocation *location = instruction.getDebugLoc();
    if (location && &instruction != body && isa<CallBase>(instruction) &&
        !isa<IntrinsicInst>(instruction))
      instruction.setDebugLoc(
          DILocation::get(function.getContext(), location->getLine(),
                          location->getColumn(), frame, body->getDebugLoc()));
  }
}

} // namespace bough
