#include "pass/Marks.h"

#include "pass/Compat.h"
#include "pass/Structors.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace bough {
namespace {

constexpr StringRef FunctionsName = "bough.functions";
constexpr StringRef CountersName = "bough.counters";
constexpr StringRef LoweredName = "bough.lowered";

/// Tells ours from the annotations that a program makes, which all have a text.
const CallInst *asAnnotation(const Instruction &instruction, Intrinsic::ID id) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == id &&
                 isa<ConstantPointerNull>(call->getArgOperand(1))
             ? call
             : nullptr;
}

unsigned numberIn(const CallInst &annotation) {
  return cast<ConstantInt>(annotation.getArgOperand(3))->getZExtValue();
}

template <typename T>
Metadata *wrap(LLVMContext &context, T number) {
  return ConstantAsMetadata::get(ConstantInt::get(
      Type::getInt32Ty(context), static_cast<unsigned>(number)));
}

template <typename T>
T unwrapNumber(const MDOperand &operand) {
  return static_cast<T>(mdconst::extract<ConstantInt>(operand)->getZExtValue());
}

constexpr unsigned UndoesBit = 1 << 5, StretchShift = 6;
static_assert(static_cast<unsigned>(abi::Count::Last) < UndoesBit);

unsigned encode(const Mark &mark) {
  return mark.stretch << StretchShift | (mark.undoes ? UndoesBit : 0) |
         static_cast<unsigned>(mark.count);
}

Mark decode(unsigned number, DILocation *location) {
  return {static_cast<abi::Count>(number % UndoesBit), location,
          number >> StretchShift, (number & UndoesBit) != 0};
}

StringRef nameOf(const DISubprogram &subprogram) {
  return subprogram.getLinkageName().empty() ? subprogram.getName()
                                             : subprogram.getLinkageName();
}

void insertAnnotation(IRBuilder<> &builder, Value *value, unsigned number) {
  Constant *null = Constant::getNullValue(builder.getPtrTy());
  builder
      .CreateCall(declareIntrinsic(*builder.GetInsertBlock()->getModule(),
                                   Intrinsic::annotation,
                                   {value->getType(), null->getType()}),
                  {value, null, null, builder.getInt32(number)})
      ->setCannotMerge();
}

} // namespace

void insertMark(BasicBlock::iterator before, Mark mark) {
  IRBuilder<> builder(before->getParent(), before);
  builder.SetCurrentDebugLocation(mark.location);
  if (mark.condition)
    return insertAnnotation(builder, mark.condition, encode(mark));
  Constant *null = Constant::getNullValue(builder.getPtrTy());
  builder
      .CreateCall(declareIntrinsic(*before->getModule(),
                                   Intrinsic::var_annotation,
                                   {null->getType(), null->getType()}),
                  {null, null, null, builder.getInt32(encode(mark)), null})
      ->setCannotMerge();
}

std::optional<Mark> asMark(const Instruction &instruction) {
  if (const CallInst *call =
          asAnnotation(instruction, Intrinsic::var_annotation))
    return decode(numberIn(*call), call->getDebugLoc());
  const CallInst *call = asAnnotation(instruction, Intrinsic::annotation);
  if (!call || !call->getType()->isIntegerTy(1))
    return std::nullopt;
  Mark mark = decode(numberIn(*call), call->getDebugLoc());
  mark.condition = call->getArgOperand(0);
  return mark;
}

void insertIncrement(IRBuilder<> &builder, Increment increment) {
  insertAnnotation(builder, increment.amount, increment.counter);
}

std::optional<Increment> asIncrement(const Instruction &instruction) {
  if (const CallInst *call = asAnnotation(instruction, Intrinsic::annotation);
      call && call->getType()->isIntegerTy(64))
    return Increment{numberIn(*call), call->getArgOperand(0)};
  return std::nullopt;
}

bool hasIncrements(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    return asIncrement(instruction).has_value();
  });
}

unsigned addCounter(Module &module, ArrayRef<Share> shares) {
  LLVMContext &context = module.getContext();
  SmallVector<Metadata *> operands;
  for (const auto &[mark, weight] : shares)
    operands.append(
        {wrap(context, encode(mark)), mark.location, wrap(context, weight)});
  NamedMDNode *counters = module.getOrInsertNamedMetadata(CountersName);
  counters->addOperand(MDNode::getDistinct(context, operands));
  return counters->getNumOperands() - 1;
}

SmallVector<Share> sharesOfCounter(const Module &module, unsigned counter) {
  const MDNode *node =
      module.getNamedMetadata(CountersName)->getOperand(counter);
  SmallVector<Share> shares;
  for (unsigned index = 0; index < node->getNumOperands(); index += 3)
    shares.push_back(
        {decode(unwrapNumber<unsigned>(node->getOperand(index)),
                cast_or_null<DILocation>(node->getOperand(index + 1))),
         unwrapNumber<int>(node->getOperand(index + 2))});
  return shares;
}

DILocation *inScope(DILocation *location, unsigned scope) {
  const unsigned discriminator = *DILocation::encodeDiscriminator(scope, 0, 0);
  if (location->getDiscriminator() == discriminator)
    return location;
  return const_cast<DILocation *>(
      location->cloneWithDiscriminator(discriminator));
}

void addMarkedFunction(Function &function, ArrayRef<Scope> scopes) {
  LLVMContext &context = function.getContext();
  // Line tables alone need not hold the linkage name.
  MDString *name = MDString::get(context, frameNameOf(function));
  if (nameOf(*function.getSubprogram()) != name->getString())
    function.getSubprogram()->replaceLinkageName(name);

  SmallVector<Metadata *> operands{name};
  for (const Scope &scope : scopes)
    operands.push_back(MDNode::get(
        context, {wrap(context, scope.parent), wrap(context, scope.kind),
                  MDString::get(context, scope.name), scope.start}));
  function.getParent()
      ->getOrInsertNamedMetadata(FunctionsName)
      ->addOperand(MDNode::getDistinct(context, operands));
}

StringRef MarkedFunction::name() const {
  return cast<MDString>(node->getOperand(0))->getString();
}

Scope MarkedFunction::scope(unsigned number) const {
  const auto *scope = cast<MDNode>(node->getOperand(number));
  return {unwrapNumber<unsigned>(scope->getOperand(0)),
          unwrapNumber<abi::FrameKind>(scope->getOperand(1)),
          cast<MDString>(scope->getOperand(2))->getString(),
          cast<DILocation>(scope->getOperand(3))};
}

MarkedFunctions::MarkedFunctions(const Module &module) {
  for (const MDNode *node : module.getNamedMetadata(FunctionsName)->operands())
    byName.try_emplace(MarkedFunction(node).name(), node);
}

const MarkedFunction *
MarkedFunctions::find(const DISubprogram *subprogram) const {
  if (!subprogram)
    return nullptr;
  StringRef name = nameOf(*subprogram);
  for (StringRef part : {".resume", ".destroy", ".cleanup", ".noalloc"})
    name.consume_back(part);
  const auto found = byName.find(name);
  return found == byName.end() ? nullptr : &found->second;
}

Stage stageOf(const Module &module) {
  if (module.getNamedMetadata(LoweredName))
    return Stage::Lowered;
  return module.getNamedMetadata(FunctionsName) ? Stage::Marked
                                                : Stage::Untouched;
}

void setStage(Module &module, Stage stage) {
  module.getOrInsertNamedMetadata(stage == Stage::Marked ? FunctionsName
                                                         : LoweredName);
  if (stage == Stage::Lowered)
    for (StringRef name : {FunctionsName, CountersName})
      if (NamedMDNode *node = module.getNamedMetadata(name))
        module.eraseNamedMetadata(node);
}

} // namespace bough
