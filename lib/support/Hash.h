#ifndef BOUGH_SUPPORT_HASH_H
#define BOUGH_SUPPORT_HASH_H

#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>

namespace bough {

/// Folds `word` into `hash`. Our tables use the low bits of a hash, so the
/// well-mixed high half of the product is brought down.
inline std::uint64_t mixHash(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

template <typename... Fields>
std::size_t hashTuple(const std::tuple<Fields...> &tuple) {
  return std::apply(
      [](const Fields &...field) {
        std::uint64_t hash = 0;
        ((hash = mixHash(hash, std::hash<Fields>()(field))), ...);
        return hash;
      },
      tuple);
}

/// A key made of ids.
template <std::size_t N>
using Words = std::array<std::uint32_t, N>;

struct WordsHash {
  template <std::size_t N>
  std::size_t operator()(const Words<N> &words) const {
    std::uint64_t hash = 0;
    for (std::uint32_t word : words)
      hash = mixHash(hash, word);
    return hash;
  }
};

} // namespace bough

#endif
