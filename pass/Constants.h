// Puts the structures of abi/ into a module as constants.

#ifndef BOUGH_PASS_CONSTANTS_H
#define BOUGH_PASS_CONSTANTS_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

namespace bough {

/// Adds a private constant that sanitizers leave alone, without its value.
llvm::GlobalVariable *addConstant(llvm::Module &module, llvm::Type *type,
                                  const llvm::Twine &name, unsigned alignment);

/// The value of an `abi::Relative` that stands `offset` bytes into `holder`.
llvm::Constant *relative(llvm::GlobalVariable *target,
                         llvm::GlobalVariable *holder, size_t offset);

template <typename T>
llvm::StringRef bytesOf(llvm::ArrayRef<T> values) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char *>(values.data()),
          values.size() * sizeof(T)};
}

/// Appends the 32-bit words that `values` consist of.
template <typename T>
void appendWords(llvm::SmallVectorImpl<uint32_t> &words,
                 llvm::ArrayRef<T> values) {
  const size_t start = words.size(), bytes = values.size() * sizeof(T);
  words.resize(start + bytes / sizeof(uint32_t));
  std::copy_n(reinterpret_cast<const char *>(values.data()), bytes,
              reinterpret_cast<char *>(words.data() + start));
}

/// Hashes the same on every run and in every release of LLVM.
class Hash {
public:
  template <typename T>
  Hash &add(llvm::ArrayRef<T> values) {
    bytes += bytesOf(values);
    return *this;
  }
  Hash &add(uint64_t number) { return add(llvm::ArrayRef(number)); }
  Hash &add(llvm::StringRef text) {
    return add(text.size()).add(llvm::arrayRefFromStringRef(text));
  }
  uint64_t value() const {
    return llvm::xxh3_64bits(llvm::arrayRefFromStringRef(bytes));
  }

private:
  llvm::SmallString<512> bytes;
};

} // namespace bough

#endif
