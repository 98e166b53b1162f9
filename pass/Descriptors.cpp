#include "pass/Descriptors.h"

#include "pass/Mode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace bough {
namespace {

/// Hashes the same on every run and in every release of LLVM.
class Hash {
public:
  template <typename T>
  Hash &add(ArrayRef<T> values) {
    static_assert(std::has_unique_object_representations_v<T>);
    bytes.append(reinterpret_cast<const char *>(values.begin()),
                 reinterpret_cast<const char *>(values.end()));
    return *this;
  }
  Hash &add(uint64_t number) { return add(ArrayRef(number)); }
  Hash &add(StringRef text) {
    return add(text.size()).add(arrayRefFromStringRef(text));
  }
  uint64_t value() const { return xxh3_64bits(arrayRefFromStringRef(bytes)); }

private:
  SmallString<512> bytes;
};

GlobalVariable *addConstant(Module &module, Type *type, const Twine &name,
                            unsigned alignment) {
  auto *global = new GlobalVariable(module, type, /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, nullptr, name);
  global->setAlignment(Align(alignment));
  GlobalValue::SanitizerMetadata unsanitized;
  unsanitized.NoAddress = unsanitized.NoHWAddress = true;
  global->setSanitizerMetadata(unsanitized);
  return global;
}

/// The value of an `abi::Relative` that stands `offset` bytes into `holder`.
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

} // namespace

uint32_t symbolOf(StringRef name) { return xxh3_64bits(name) | 1; }

/// A static function does not stand in for a library's of the same name.
static uint32_t symbolOf(const Function &function) {
  return symbolOf(
      (function.getName() + (function.hasLocalLinkage() ? " local" : ""))
          .str());
}

SmallVector<uint32_t, 4> FrameTable::framesAt(const DILocation &location) {
  const DISubprogram *subprogram = location.getScope()->getSubprogram();
  const MarkedFunction *function = marked.find(subprogram);
  if (!function)
    return {};
  SmallVector<uint32_t, 4> path;
  for (unsigned scope = location.getBaseDiscriminator();
       scope != 0 && scope <= function->scopeCount();
       scope = function->scope(scope).parent)
    path.push_back(indexOf(*function, *subprogram, scope));
  path.push_back(indexOf(*function, *subprogram, 0));
  std::reverse(path.begin(), path.end());
  return path;
}

uint32_t FrameTable::indexOf(const MarkedFunction &function,
                             const DISubprogram &subprogram, unsigned scope) {
  if (const auto known = indexes.find({&function, scope});
      known != indexes.end())
    return known->second;

  const SourceFile &file = files[subprogram.getFile()];
  const bool local = subprogram.isLocalToUnit();
  Frame frame{0,
              function.name().str(),
              file.path,
              {subprogram.getLine(), 0, abi::FrameKind::Function,
               static_cast<uint8_t>((local ? abi::LocalFrame : 0) |
                                    (file.system ? abi::SystemFrame : 0))}};
  Hash id;
  // A shared header may be found along several paths, but has one base name.
  id.add(frame.name).add(local ? frame.file : sys::path::filename(frame.file));
  if (scope != 0) {
    const Scope inner = function.scope(scope);
    frame.name = inner.name;
    frame.file = files[inner.start->getFile()].path;
    frame.info = {inner.start->getLine(), static_cast<uint16_t>(scope),
                  inner.kind, frame.info.flags};
    id.add(frame.name).add(ArrayRef(frame.info));
  }
  frame.id = id.value();
  frames.push_back(frame);
  return indexes[{&function, scope}] = frames.size() - 1;
}

uint32_t FrameTable::lineOf(const Mark &mark, uint32_t function) {
  const auto [entry, isNew] =
      lines.try_emplace({function, mark.stretch}, frames.size());
  if (isNew)
    frames.push_back({Hash()
                          .add(idOf(function))
                          .add(mark.stretch)
                          .add(mark.location->getLine())
                          .value(),
                      "",
                      files[mark.location->getFile()].path,
                      {mark.location->getLine(), 0, abi::FrameKind::Line,
                       frames[function].info.flags}});
  return entry->second;
}

GlobalVariable *FrameTable::global() {
  if (table)
    return table;
  LLVMContext &context = module.getContext();
  Type *word = Type::getInt64Ty(context), *half = Type::getInt32Ty(context);
  auto *rowType = StructType::get(word, half, half, word);
  auto *type = ArrayType::get(rowType, frames.size());
  table = addConstant(module, type, "__bough_frames", alignof(abi::Frame));

  // Each text is a constant of its own, so that the linker keeps one copy of
  // it.
  StringMap<GlobalVariable *> texts;
  const auto text = [&](StringRef value) {
    GlobalVariable *&global = texts[value];
    if (!global) {
      Constant *bytes = ConstantDataArray::getString(context, value);
      global = addConstant(module, bytes->getType(), "__bough_text", 1);
      global->setInitializer(bytes);
      global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    }
    return global;
  };
  std::vector<Constant *> rows;
  for (const Frame &frame : frames) {
    const size_t start = rows.size() * sizeof(abi::Frame);
    rows.push_back(ConstantStruct::get(
        rowType,
        {ConstantInt::get(word, frame.id),
         relative(text(frame.name), table, start + offsetof(abi::Frame, name)),
         relative(text(frame.file), table, start + offsetof(abi::Frame, file)),
         ConstantInt::get(word, std::bit_cast<uint64_t>(frame.info))}));
  }
  table->setInitializer(ConstantArray::get(type, rows));
  return table;
}

DescriptorBuilder::DescriptorBuilder(Function &function, FrameTable &frames)
    : function(function), frames(frames) {
  if (DISubprogram *subprogram = function.getSubprogram())
    ownNode = nodeAt(DILocation::get(function.getContext(), 0, 0, subprogram));
}

uint32_t DescriptorBuilder::nodeAt(const DILocation *location) {
  if (!location)
    return ownNode;
  if (const auto known = nodesByLocation.find(location);
      known != nodesByLocation.end())
    return known->second;
  uint32_t node =
      location->getInlinedAt() ? nodeAt(location->getInlinedAt()) : 0;
  for (const uint32_t frame : frames.framesAt(*location))
    node = child(node, frame);
  return nodesByLocation[location] = node;
}

uint32_t DescriptorBuilder::child(uint32_t parent, uint32_t frame) {
  const auto [entry, isNew] =
      children.try_emplace({parent, frame}, nodes.size());
  if (isNew)
    nodes.push_back({parent, frame});
  return entry->second;
}

uint32_t DescriptorBuilder::nodeOf(const Mark &mark) {
  const uint32_t node = nodeAt(mark.location);
  if (mark.count != abi::Count::Line || !mark.location)
    return node;
  const auto path = frames.framesAt(*mark.location);
  return path.empty() ? node : child(node, frames.lineOf(mark, path.front()));
}

DescriptorBuilder::Line DescriptorBuilder::lineAt(const DILocation *location) {
  while (location && !frames.isInFrame(*location))
    location = location->getInlinedAt();
  const uint32_t node = nodeAt(location);
  if (!location)
    return {node, "", 0};
  const StringRef file = frames.pathOf(location->getFile());
  return {node, file == frames.fileOf(nodes[node].frame) ? "" : file,
          location->getLine()};
}

std::optional<unsigned> DescriptorBuilder::ownSlot() {
  if (!ownNode)
    return std::nullopt;
  sites.push_back({ownNode, ~abi::Site::Indirect});
  return sites.size() - 1;
}

unsigned DescriptorBuilder::counter(unsigned moduleCounter) {
  const auto [entry, isNew] =
      counters.try_emplace(moduleCounter, counters.size());
  if (!isNew)
    return entry->second;
  // Unrolling leaves many marks of one context in a group.
  MapVector<std::pair<uint32_t, abi::Count>, int> weights;
  for (const auto &[mark, weight] :
       sharesOfCounter(*function.getParent(), moduleCounter))
    weights[{nodeOf(mark), mark.count}] += mark.undoes ? -weight : weight;
  for (auto [counted, weight] : weights) {
    while (weight) {
      const auto part =
          static_cast<int16_t>(std::clamp(weight, INT16_MIN, INT16_MAX));
      terms.push_back({counted.first, entry->second, part, counted.second});
      weight -= part;
    }
  }
  return entry->second;
}

unsigned DescriptorBuilder::slot(const Instruction &call) {
  const auto *callBase = dyn_cast<CallBase>(&call);
  const Value *callee =
      callBase ? callBase->getCalledOperand()->stripPointerCastsAndAliases()
               : nullptr;
  const abi::Site site{nodeAt(call.getDebugLoc()),
                       isa_and_nonnull<Function>(callee)
                           ? symbolOf(*cast<Function>(callee))
                           : abi::Site::Indirect};
  // Two indirect calls that shared a slot would evict each other's callee.
  unsigned slot = sites.size();
  if (site.callee != abi::Site::Indirect)
    slot = slots.try_emplace({site.node, site.callee}, slot).first->second;
  if (slot == sites.size()) {
    sites.push_back(site);
    calls[slot] = &call;
  }
  return slot;
}

unsigned DescriptorBuilder::contextSlot(const DILocation *location) {
  constexpr uint32_t NoCallee = 2; // Symbols are odd.
  const abi::Site site{nodeAt(location), NoCallee};
  const auto [entry, isNew] =
      slots.try_emplace({site.node, site.callee}, sites.size());
  if (isNew)
    sites.push_back(site);
  return entry->second;
}

std::pair<GlobalVariable *, uint64_t> DescriptorBuilder::emit() {
  const abi::Descriptor head{.symbol = symbolOf(function),
                             .ownNode = ownNode,
                             .counterCount = counters.size(),
                             .nodeCount = static_cast<uint32_t>(nodes.size()),
                             .siteCount = static_cast<uint32_t>(sites.size()),
                             .termCount = static_cast<uint32_t>(terms.size()),
                             .mode = mode()};
  Hash hash;
  hash.add(ArrayRef(head)).add(ArrayRef(sites)).add(ArrayRef(terms));
  hash.add(ArrayRef(appendix));
  for (const abi::Node &node : drop_begin(nodes))
    hash.add(node.parent).add(frames.idOf(node.frame));
  const uint64_t key = hash.value() | 1;

  SmallVector<uint32_t> words;
  appendWords(words, ArrayRef(head));
  appendWords(words, ArrayRef(nodes));
  appendWords(words, ArrayRef(sites));
  appendWords(words, ArrayRef(terms));
  words.append(appendix);
  LLVMContext &context = function.getContext();
  Constant *rest = ConstantDataArray::get(
      context, ArrayRef(words).drop_front(offsetof(abi::Descriptor, symbol) /
                                          sizeof words[0]));

  // It is in no comdat: link-time inlining may use it after the function is
  // gone.
  auto *type = StructType::get(Type::getInt64Ty(context),
                               Type::getInt32Ty(context), rest->getType());
  GlobalVariable *descriptor =
      addConstant(*function.getParent(), type, "__bough_descriptor",
                  alignof(abi::Descriptor));
  descriptor->setInitializer(ConstantStruct::get(
      type,
      {ConstantInt::get(Type::getInt64Ty(context), key),
       relative(frames.global(), descriptor, offsetof(abi::Descriptor, frames)),
       rest}));
  return {descriptor, key};
}

} // namespace bough
