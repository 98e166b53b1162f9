#ifndef BOUGH_ERROR_H
#define BOUGH_ERROR_H

#include <cstddef>
#include <stdexcept>

#pragma GCC visibility push(default)
namespace bough {

/// What the library throws for bad input or a request that cannot be met. The
/// message is one line, meant for the user.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Input beyond these limits is refused with an Error.
namespace limits {
/// Frames on one stack.
inline constexpr std::size_t Depth = 1'000'000;
/// Bytes in the name of a frame.
inline constexpr std::size_t NameBytes = std::size_t{1} << 20;
/// Bytes in one line of a text format.
inline constexpr std::size_t LineBytes = std::size_t{1} << 28;
/// Bytes of an input that has to be held whole, after decompression.
inline constexpr std::size_t DecompressedBytes = std::size_t{1} << 32;
} // namespace limits

} // namespace bough
#pragma GCC visibility pop

#endif
