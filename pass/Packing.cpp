#include "pass/Packing.h"

#include "pass/Constants.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace bough {
namespace {

/// A recording takes a whole list for one of its names.
constexpr size_t MostListBytes = 64 << 10;
/// The linker keeps one copy of a plain name, but cannot look into a list. So a
/// list has to take this many times less room than its names.
constexpr size_t LeastGain = 3;
constexpr size_t ShortestListedName = 16;

GlobalVariable *addList(Module &module, StringRef names) {
  SmallVector<uint8_t> packed;
  compression::zlib::compress(arrayRefFromStringRef(names), packed);
  if (LeastGain * (sizeof(abi::NameList) + packed.size()) > names.size())
    return nullptr;
  const abi::NameList head{Hash().add(names).value() | 1,
                           static_cast<uint32_t>(packed.size()),
                           static_cast<uint32_t>(names.size())};
  Constant *bytes = ConstantDataArray::getString(
      module.getContext(),
      (bytesOf(ArrayRef(head)) + toStringRef(packed)).str(), /*AddNull=*/false);
  GlobalVariable *list = addConstant(module, bytes->getType(), "__bough_names",
                                     alignof(abi::NameList));
  list->setInitializer(bytes);
  return list;
}

} // namespace

std::string packRows(ArrayRef<abi::Node> nodes, ArrayRef<abi::Site> sites,
                     ArrayRef<abi::Term> terms) {
  std::string bytes;
  raw_string_ostream out(bytes);
  const auto put = [&](uint64_t number) { encodeULEB128(number, out); };
  const auto step = [](uint32_t &from, int64_t to) {
    return abi::zigzag(to - std::exchange(from, to));
  };

  put(nodes.front().frame);
  for (uint32_t index = 1, frame = 0; index < nodes.size(); ++index) {
    put(index - nodes[index].parent);
    put(step(frame, nodes[index].frame));
  }
  for (uint32_t node = 0; const abi::Site &site : sites) {
    put(step(node, site.node));
    put(site.callee);
  }
  for (uint32_t node = 0, counter = 0; const abi::Term &term : terms) {
    const uint64_t nodeStep = step(node, term.node) << abi::TermBitCount;
    if (term.count == abi::Count::Calls && std::abs(term.weight) == 1 &&
        term.counter - counter <= 1) {
      put(nodeStep | (term.counter != counter ? abi::NextCounter : 0) |
          (term.weight < 0 ? abi::Subtracts : 0));
      counter = term.counter;
      continue;
    }
    put(nodeStep | abi::UnusualTerm);
    put(step(counter, term.counter));
    put(abi::zigzag(term.weight));
    put(to_underlying(term.count));
  }
  return bytes;
}

std::vector<ListedName> listNames(Module &module, ArrayRef<StringRef> names) {
  std::vector<ListedName> places(names.size());
  if (!compression::zlib::isAvailable())
    return places;
  for (size_t next = 0; next < names.size();) {
    std::string text;
    SmallVector<size_t> members;
    for (; next < names.size() && text.size() < MostListBytes; ++next) {
      if (names[next].size() < ShortestListedName)
        continue;
      text.append(names[next]).push_back('\0');
      members.push_back(next);
    }
    if (GlobalVariable *list = text.empty() ? nullptr : addList(module, text))
      for (const auto [index, member] : enumerate(members))
        places[member] = {list, static_cast<uint16_t>(index)};
  }
  return places;
}

} // namespace bough
