#include "pass/Descriptors.h"

#include "pass/Constants.h"
#include "pass/Packing.h"

#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace bough {

uint32_t symbolOf(StringRef name) { return xxh3_64bits(name) | 1; }

/// A static function gets another hash than its name alone would give, so that
/// it is not mistaken for a library's function of the same name.
static uint32_t symbolOf(const Function &function) {
  return symbolOf(
      (function.getName() + (function.hasLocalLinkage() ? " local" : ""))
          .str());
}

/// Adds the constant for a packed descriptor: `packed`, then a relative pointer
/// to each of `texts`, and then the bytes of `rest`.
static GlobalVariable *
addDescriptor(Module &module, const abi::PackedDescriptor &packed,
              FrameTable &frames, ArrayRef<StringRef> texts, StringRef rest) {
  LLVMContext &context = module.getContext();
  const auto asConstant = [&](StringRef bytes) {
    return ConstantDataArray::getString(context, bytes, /*AddNull=*/false);
  };
  Constant *counts = asConstant(
      bytesOf(ArrayRef(packed)).drop_front(offsetof(abi::Descriptor, symbol)));
  Constant *tail = asConstant(rest);
  Type *word = Type::getInt64Ty(context), *half = Type::getInt32Ty(context);
  auto *pointersType = ArrayType::get(half, texts.size());
  auto *type = StructType::get(
      context, {word, half, counts->getType(), pointersType, tail->getType()},
      /*isPacked=*/true);
  GlobalVariable *descriptor =
      addConstant(module, type, "__bough_descriptor", alignof(abi::Descriptor));
  std::vector<Constant *> pointers;
  for (const auto [index, text] : enumerate(texts))
    pointers.push_back(
        relative(frames.text(text), descriptor,
                 sizeof packed + index * sizeof(abi::Relative<char>)));
  descriptor->setInitializer(ConstantStruct::get(
      type,
      {ConstantInt::get(word, packed.head.key),
       relative(frames.global(), descriptor, offsetof(abi::Descriptor, frames)),
       counts, ConstantArray::get(pointersType, pointers), tail}));
  return descriptor;
}

/// Lets the linker keep one copy for an inline function. The function's own
/// comdat will not do, as link-time inlining may use the descriptor after the
/// function is gone.
static void shareWithEqualOnes(GlobalVariable &descriptor, uint64_t key) {
  descriptor.setName("__bough_descriptor." + utohexstr(key));
  descriptor.setLinkage(GlobalValue::LinkOnceODRLinkage);
  descriptor.setVisibility(GlobalValue::HiddenVisibility);
  descriptor.setComdat(
      descriptor.getParent()->getOrInsertComdat(descriptor.getName()));
}

DescriptorBuilder::DescriptorBuilder(Function &function, FrameTable &frames,
                                     abi::Mode mode)
    : function(function), frames(frames), mode(mode) {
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
  MapVector<std::pair<uint32_t, uint16_t>, int> weights;
  for (const auto &[mark, weight] :
       sharesOfCounter(*function.getParent(), moduleCounter))
    weights[{nodeOf(mark), to_underlying(mark.count)}] +=
        mark.undoes ? -weight : weight;
  for (auto [counted, weight] : weights) {
    while (weight) {
      const auto part =
          static_cast<int16_t>(std::clamp(weight, INT16_MIN, INT16_MAX));
      terms.push_back(
          {counted.first, entry->second, part, abi::Count{counted.second}});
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
                             .mode = mode,
                             .isPacked = true};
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

  abi::PackedDescriptor packed{
      head, static_cast<uint32_t>(texts.size()),
      static_cast<uint32_t>(appendix.size_in_bytes() + table.size_in_bytes())};
  packed.head.key = key;
  GlobalVariable *descriptor =
      addDescriptor(*function.getParent(), packed, frames, texts,
                    (bytesOf(ArrayRef(appendix)) + bytesOf(ArrayRef(table)) +
                     packRows(nodes, sites, terms))
                        .str());
  if (function.hasComdat())
    shareWithEqualOnes(*descriptor, key);
  return {descriptor, key};
}

} // namespace bough
