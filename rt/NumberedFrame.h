// A frame that the runtime makes up, with a name such as `[arguments 64/8]`.

#ifndef BOUGH_RT_NUMBEREDFRAME_H
#define BOUGH_RT_NUMBEREDFRAME_H

#include "abi/Descriptor.h"

namespace bough::rt {

/// What the pass would emit for a function into which the frame was inlined,
/// and which makes one indirect call from it. The runtime copies a descriptor
/// when it first meets its key, so this one can live on the stack.
class NumberedFrame {
public:
  NumberedFrame(const char *prefix, std::span<const int64_t> numbers) {
    append(prefix);
    for (const int64_t &number : numbers) {
      append(&number == numbers.data() ? "" : "/");
      append(number < 0 ? "-" : "");
      append(number < 0 ? -uint64_t(number) : uint64_t(number));
    }
    name[size++] = ']';

    descriptor.key = frame.id = hash | 1;
    pointAt(descriptor.frames, &frame);
    pointAt(frame.name, name);
    pointAt(frame.file, name + size);
  }

  abi::Descriptor descriptor{.nodeCount = 2, .siteCount = 1};

private:
  template <typename T>
  static void pointAt(abi::Relative<T> &pointer, const T *target) {
    pointer.distance = reinterpret_cast<intptr_t>(target) -
                       reinterpret_cast<intptr_t>(&pointer);
  }

  /// What does not fit is left out of the name.
  void append(const char *text) {
    for (; *text && size + 2 < sizeof name; ++text)
      hash = (hash ^ (name[size++] = *text)) * 0x100000001b3;
  }
  void append(uint64_t number) {
    if (number >= 10)
      append(number / 10);
    const char digit[] = {static_cast<char>('0' + number % 10), 0};
    append(digit);
  }

  // A descriptor is followed by its nodes and its sites.
  [[maybe_unused]] abi::Node nodes[2] = {};
  [[maybe_unused]] abi::Site site{.node = 1, .callee = abi::Site::Indirect};
  abi::Frame frame{};
  char name[256] = {};
  size_t size = 0;
  uint64_t hash = 0xcbf29ce484222325;
};

} // namespace bough::rt

#endif
