// Reads from a recording's bytes. Each function throws an `Error` rather than
// read out of bounds.

#ifndef BOUGH_RECORDING_BYTES_H
#define BOUGH_RECORDING_BYTES_H

#include "abi/Recording.h"
#include "bough/Error.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>
#include <string_view>
#include <vector>

namespace bough::recording::checked {

[[noreturn]] inline void corrupt(std::string_view what) {
  throw Error(fmt::format("the recording is corrupt: {}", what));
}

inline void require(bool condition, std::string_view otherwise) {
  if (!condition)
    corrupt(otherwise);
}

template <typename T>
T read(std::string_view bytes, uint64_t offset = 0) {
  require(offset <= bytes.size() && sizeof(T) <= bytes.size() - offset,
          "a record is too short");
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// Takes `count` values off the front of `bytes`.
template <typename T>
std::vector<T> take(std::string_view &bytes, uint32_t count) {
  require(count <= bytes.size() / sizeof(T),
          "a function's tables are too long");
  std::vector<T> values(count);
  std::copy_n(bytes.data(), count * sizeof(T),
              reinterpret_cast<char *>(values.data()));
  bytes.remove_prefix(count * sizeof(T));
  return values;
}

inline std::string_view takeText(std::string_view &bytes) {
  const size_t end = bytes.find('\0');
  require(end != std::string_view::npos, "a name has no end");
  const std::string_view text = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return text;
}

/// The bytes of the record at `offset`.
inline std::string_view recordAt(std::string_view bytes, uint64_t offset) {
  const auto record = read<abi::Record>(bytes, offset);
  require(record.bytes >= sizeof record && record.bytes % 8 == 0 &&
              record.bytes <= bytes.size() - offset,
          "a record has an impossible size");
  return bytes.substr(offset, record.bytes);
}

} // namespace bough::recording::checked

#endif
