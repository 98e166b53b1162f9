// Copies descriptors into the form that they have in a recording.

#ifndef BOUGH_RT_DESCRIPTORS_H
#define BOUGH_RT_DESCRIPTORS_H

#include "abi/Descriptor.h"
#include "rt/Cursor.h"

namespace bough::rt {

/// Goes through the nodes of a descriptor, packed or not, from node 0 on.
class NodeReader {
public:
  explicit NodeReader(const abi::Descriptor &descriptor);

  abi::Node next();

  /// What follows the nodes that have been read from a packed descriptor.
  Cursor numbers{};

private:
  const abi::Descriptor &descriptor;
  uint32_t index = 0, frame = 0;
};

/// The room that the copy takes, with its texts.
size_t bytesOfCopy(const abi::Descriptor &descriptor);

/// The copy is not packed, and is followed by its texts, so it can be copied in
/// turn. Its nodes still name the frames of the original.
void copyDescriptor(const abi::Descriptor &descriptor, abi::Descriptor &copy);

} // namespace bough::rt

#endif
