// Gives each set of a benchmark's arguments a frame; abi/Benchmarks.h says why.

#include "abi/Benchmarks.h"
#include "rt/Block.h"

namespace bough::rt {

Slot *enterArguments(const int64_t *first, const int64_t *last)
    BOUGH_EXPORT(BOUGH_ENTER_ARGUMENTS);
void leaveArguments(Slot *slot) BOUGH_EXPORT(BOUGH_LEAVE_ARGUMENTS);

namespace {

/// What the pass would emit for a function into which the frame was inlined,
/// and which makes one indirect call from it. The runtime copies a descriptor
/// when it first meets its key, so this one can live on the stack.
class ArgumentsDescriptor {
public:
  ArgumentsDescriptor(const int64_t *first, const int64_t *last) {
    append(abi::ArgumentsPrefix);
    for (const int64_t *argument = first; argument != last; ++argument) {
      append(argument == first ? "" : "/");
      append(*argument < 0 ? "-" : "");
      append(*argument < 0 ? -uint64_t(*argument) : uint64_t(*argument));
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

} // namespace

/// A signal handler that runs in between restores the context ID itself.
Slot *enterArguments(const int64_t *first, const int64_t *last) {
  Slot *const caller = current;
  if (first != last) {
    const ArgumentsDescriptor arguments(first, last);
    current = lookUp(caller, arguments.descriptor, __builtin_return_address(0))
                  ->slots();
  }
  return caller;
}

void leaveArguments(Slot *slot) { current = slot; }

} // namespace bough::rt
