#include "pass/Descriptors.h"

#include "pass/Mode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/LEB128.h"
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

GlobalVariable *FrameTable::text(StringRef value) {
  GlobalVariable *&global = texts[value];
  if (!global) {
    Constant *bytes = ConstantDataArray::getString(module.getContext(), value);
    global = addConstant(module, bytes->getType(), "__bough_text", 1);
    global->setInitializer(bytes);
    global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  }
  return global;
}

GlobalVariable *FrameTable::global() {
  if (table)
    return table;
  LLVMContext &context = module.getContext();
  Type *word = Type::getInt64Ty(context), *half = Type::getInt32Ty(context);
  auto *rowType = StructType::get(word, half, half, word);
  auto *type = ArrayType::get(rowType, frames.size());
  table = addConstant(module, type, "__bough_frames", alignof(abi::Frame));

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
  Line from =
      location->getInlinedAt() ? lineAt(location->getInlinedAt()) : Line{};
  for (const uint32_t frame : frames.framesAt(*location))
    from = {child(from, frame)};
  return nodesByLocation[location] = from.node;
}

uint32_t DescriptorBuilder::child(Line from, uint32_t frame) {
  const auto [entry, isNew] = children.try_emplace(
      {from.node, frame, from.file, from.number}, nodes.size());
  if (isNew) {
    nodes.push_back({from.node, frame});
    callingLines.push_back(from);
  }
  return entry->second;
}

uint32_t DescriptorBuilder::nodeOf(const Mark &mark) {
  const uint32_t node = nodeAt(mark.location);
  if (mark.count != abi::Count::Line || !mark.location)
    return node;
  const auto path = frames.framesAt(*mark.location);
  return path.empty() ? node : child({node}, frames.lineOf(mark, path.front()));
}

DescriptorBuilder::Line DescriptorBuilder::lineAt(const DILocation *location) {
  while (location && !frames.isInFrame(*location))
    location = location->getInlinedAt();
  if (!location)
    return {ownNode, "", 0};
  const uint32_t node = nodeAt(location);
  const StringRef file = frames.pathOf(location->getFile());
  return {node, file == frames.fileOf(nodes[node].frame) ? "" : file,
          location->getLine()};
}

std::optional<unsigned> DescriptorBuilder::ownSlot() {
  if (!ownNode)
    return std::nullopt;
  return addSite({ownNode}, ~abi::Site::Indirect);
}

unsigned DescriptorBuilder::addSite(Line from, uint32_t callee) {
  sites.push_back({from.node, callee});
  siteCalls.push_back({from});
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

unsigned DescriptorBuilder::slot(const Instruction &call, StringRef external) {
  const auto *callBase = dyn_cast<CallBase>(&call);
  const auto *named =
      callBase
          ? dyn_cast<Function>(
                callBase->getCalledOperand()->stripPointerCastsAndAliases())
          : nullptr;
  const uint32_t callee = named && !named->isIntrinsic() ? symbolOf(*named)
                          : external.empty()             ? abi::Site::Indirect
                                                         : symbolOf(external);
  const Line from = lineAt(call.getDebugLoc());
  // Two indirect calls that shared a slot would evict each other's callee.
  unsigned slot = sites.size();
  if (callee != abi::Site::Indirect)
    slot = slots.try_emplace({from.node, callee, from.file, from.number}, slot)
               .first->second;
  if (slot == sites.size())
    calls[addSite(from, callee)] = &call;
  if (!external.empty())
    siteCalls[slot].callee = external;
  return slot;
}

void DescriptorBuilder::addCalls(unsigned slot, const CounterSum &sum,
                                 unsigned times) {
  for (const auto &[moduleCounter, weight] : sum) {
    const unsigned index = counter(moduleCounter);
    siteCalls[slot].weights[index] += weight * static_cast<int>(times);
  }
}

unsigned DescriptorBuilder::contextSlot(const DILocation *location) {
  constexpr uint32_t NoCallee = 2; // Symbols are odd.
  const uint32_t node = nodeAt(location);
  const auto [entry, isNew] =
      slots.try_emplace({node, NoCallee, "", 0}, sites.size());
  if (isNew)
    addSite({node}, NoCallee);
  return entry->second;
}

std::pair<SmallVector<uint32_t>, SmallVector<StringRef>>
DescriptorBuilder::callTable() const {
  SmallString<256> numbers;
  raw_svector_ostream out(numbers);
  MapVector<StringRef, unsigned> texts;
  const auto putName = [&](StringRef name) {
    encodeULEB128(
        name.empty() ? 0 : texts.insert({name, texts.size() + 1}).first->second,
        out);
  };
  const auto putLine = [&](const Line &line) {
    encodeULEB128(uint64_t{2} * line.number + !line.file.empty(), out);
    if (!line.file.empty())
      putName(line.file);
  };
  for_each(callingLines, putLine);
  for (const Call &call : siteCalls) {
    putLine(call.line);
    putName(call.callee);
    if (call.callee.empty())
      continue;
    encodeULEB128(call.weights.size(), out);
    for (const auto &[counter, weight] : call.weights) {
      encodeULEB128(counter, out);
      encodeULEB128(2 * std::abs(weight) + (weight < 0), out);
    }
  }
  numbers.resize(alignTo(numbers.size(), sizeof(uint32_t)));

  SmallVector<uint32_t> words;
  const abi::CallTable head{static_cast<uint32_t>(texts.size())};
  appendWords(words, ArrayRef(head));
  appendWords<char>(words, numbers);
  return {words, to_vector(make_first_range(texts))};
}

std::pair<GlobalVariable *, uint64_t> DescriptorBuilder::emit() {
  const abi::Descriptor head{.symbol = symbolOf(function),
                             .ownNode = ownNode,
                             .counterCount = counters.size(),
                             .nodeCount = static_cast<uint32_t>(nodes.size()),
                             .siteCount = static_cast<uint32_t>(sites.size()),
                             .termCount = static_cast<uint32_t>(terms.size()),
                             .mode = mode()};
  const auto [table, texts] = callTable();
  nodes.front().frame =
      table.size_in_bytes() + texts.size() * sizeof(abi::Relative<char>);

  Hash hash;
  hash.add(ArrayRef(head)).add(ArrayRef(sites)).add(ArrayRef(terms));
  hash.add(ArrayRef(appendix)).add(ArrayRef(table));
  for (const StringRef text : texts)
    hash.add(text);
  for (const abi::Node &node : drop_begin(nodes))
    hash.add(node.parent).add(frames.idOf(node.frame));
  const uint64_t key = hash.value() | 1;

  SmallVector<uint32_t> words;
  appendWords(words, ArrayRef(head));
  appendWords(words, ArrayRef(nodes));
  appendWords(words, ArrayRef(sites));
  appendWords(words, ArrayRef(terms));
  words.append(appendix);
  words.append(table);
  LLVMContext &context = function.getContext();
  Constant *rest = ConstantDataArray::get(
      context, ArrayRef(words).drop_front(offsetof(abi::Descriptor, symbol) /
                                          sizeof words[0]));

  // It is in no comdat: link-time inlining may use it after the function is
  // gone.
  Type *half = Type::getInt32Ty(context);
  auto *pointersType = ArrayType::get(half, texts.size());
  auto *type = StructType::get(Type::getInt64Ty(context), half, rest->getType(),
                               pointersType);
  GlobalVariable *descriptor =
      addConstant(*function.getParent(), type, "__bough_descriptor",
                  alignof(abi::Descriptor));
  std::vector<Constant *> pointers;
  for (const auto [index, text] : enumerate(texts))
    pointers.push_back(
        relative(frames.text(text), descriptor,
                 words.size_in_bytes() + index * sizeof(abi::Relative<char>)));
  descriptor->setInitializer(ConstantStruct::get(
      type,
      {ConstantInt::get(Type::getInt64Ty(context), key),
       relative(frames.global(), descriptor, offsetof(abi::Descriptor, frames)),
       rest, ConstantArray::get(pointersType, pointers)}));
  return {descriptor, key};
}

} // namespace bough
