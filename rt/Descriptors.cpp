#include "rt/Descriptors.h"

#include "abi/Packing.h"
#include "rt/System.h"
#include "rt/Text.h"

namespace bough::rt {
namespace {

using Texts = std::span<const abi::Relative<char>>;

const abi::PackedDescriptor &asPacked(const abi::Descriptor &descriptor) {
  return reinterpret_cast<const abi::PackedDescriptor &>(descriptor);
}

Texts textsOf(const abi::Descriptor &descriptor) {
  if (!descriptor.isPacked)
    return descriptor.texts();
  const abi::PackedDescriptor &packed = asPacked(descriptor);
  return {reinterpret_cast<Texts::pointer>(&packed + 1), packed.textCount};
}

const uint8_t *tablesOf(const abi::PackedDescriptor &packed) {
  return reinterpret_cast<const uint8_t *>(&packed + 1) +
         textsOf(packed.head).size_bytes();
}

template <typename T>
T &writable(const T &part) {
  return const_cast<T &>(part);
}

void unpack(const abi::PackedDescriptor &packed, abi::Descriptor &copy) {
  copy = packed.head;
  copy.isPacked = false;
  NodeReader reader(packed.head);
  for (const abi::Node &node : copy.nodes())
    writable(node) = reader.next();

  Cursor &numbers = reader.numbers;
  const auto takeSigned = [&] {
    return abi::fromZigzag(numbers.takeUnsigned());
  };
  for (uint32_t node = 0; const abi::Site &site : copy.sites()) {
    node += takeSigned();
    writable(site) = {node, static_cast<uint32_t>(numbers.takeUnsigned())};
  }
  for (abi::Term last{}; const abi::Term &term : copy.terms()) {
    const uint64_t bits = numbers.takeUnsigned();
    last.node += abi::fromZigzag(bits >> abi::TermBitCount);
    if (bits & abi::UnusualTerm) {
      last.counter += takeSigned();
      last.weight = takeSigned();
      last.count = static_cast<abi::Count>(numbers.takeUnsigned());
    } else {
      last.counter += bits & abi::NextCounter ? 1 : 0;
      last.weight = bits & abi::Subtracts ? -1 : 1;
      last.count = abi::Count::Calls;
    }
    writable(term) = last;
  }
  copyBytes(reinterpret_cast<char *>(&copy) + copy.bytesUpToTables(),
            tablesOf(packed), packed.tableBytes);
}

} // namespace

NodeReader::NodeReader(const abi::Descriptor &descriptor)
    : descriptor(descriptor) {
  if (!descriptor.isPacked)
    return;
  const abi::PackedDescriptor &packed = asPacked(descriptor);
  numbers = Cursor::endless(tablesOf(packed) + packed.tableBytes);
}

abi::Node NodeReader::next() {
  const uint32_t own = index++;
  if (!descriptor.isPacked)
    return descriptor.nodes()[own];
  const uint32_t first = numbers.takeUnsigned();
  if (own == 0)
    return {0, first};
  frame += abi::fromZigzag(numbers.takeUnsigned());
  return {own - first, frame};
}

size_t bytesOfCopy(const abi::Descriptor &descriptor) {
  const Texts texts = textsOf(descriptor);
  size_t bytes = descriptor.isPacked
                     ? descriptor.bytesUpToTables() +
                           asPacked(descriptor).tableBytes + texts.size_bytes()
                     : descriptor.bytes();
  for (const abi::Relative<char> &text : texts)
    bytes += length(text.get()) + 1;
  return bytes;
}

void copyDescriptor(const abi::Descriptor &descriptor, abi::Descriptor &copy) {
  if (descriptor.isPacked)
    unpack(asPacked(descriptor), copy);
  else
    copyBytes(&copy, &descriptor, descriptor.bytes());
  copy.frames = {};

  char *next = reinterpret_cast<char *>(&copy) + copy.bytes();
  const abi::Relative<char> *text = textsOf(descriptor).data();
  for (const abi::Relative<char> &pointer : copy.texts()) {
    const size_t bytes = length(text->get()) + 1;
    copyBytes(next, text++->get(), bytes);
    writable(pointer).distance =
        next - reinterpret_cast<const char *>(&pointer);
    next += bytes;
  }
}

} // namespace bough::rt
