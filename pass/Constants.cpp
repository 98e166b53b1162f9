#include "pass/Constants.h"

#include "pass/Compat.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace bough {

GlobalVariable *addConstant(Module &module, Type *type, const Twine &name,
                            unsigned alignment) {
  auto *global = new GlobalVariable(module, type, /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, nullptr, name);
  global->setAlignment(Align(alignment));
  // An `abi::Relative` would not reach the sections for large data.
  if (tripleOf(module).isX86() && module.getCodeModel() > CodeModel::Small)
    global->setCodeModel(CodeModel::Small);
  GlobalValue::SanitizerMetadata unsanitized;
  unsanitized.NoAddress = unsanitized.NoHWAddress = true;
  global->setSanitizerMetadata(unsanitized);
  return global;
}

Constant *relative(GlobalVariable *target, GlobalVariable *holder,
                   size_t offset) {
  LLVMContext &context = holder->getContext();
  Type *word = Type::getInt64Ty(context);
  Constant *place = ConstantExpr::getInBoundsGetElementPtr(
      Type::getInt8Ty(context), holder, ConstantInt::get(word, offset));
  return ConstantExpr::getTrunc(
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(target, word),
                           ConstantExpr::getPtrToInt(place, word)),
      Type::getInt32Ty(context));
}

} // namespace bough
