// How a recording keeps work apart by tag; rt/Tags.h says how that comes about.
//
// A block that has no caller holds the number of a tag in its flags, and all
// that lies below it was done under that tag. The number 0 is no tag.

#ifndef BOUGH_ABI_TAGS_H
#define BOUGH_ABI_TAGS_H

#include "abi/Recording.h"

namespace bough::abi {

/// Tags are numbered from 1, as a process first uses them.
constexpr uint32_t MaxTags = 256;
/// The tag that stands for every name after the first `MaxTags`.
constexpr uint32_t OtherTag = MaxTags + 1;
/// A longer name is cut.
constexpr size_t MaxTagBytes = 120;

/// Followed by the tag's name and a NUL.
struct TagRecord {
  static constexpr RecordKind Kind = RecordKind::Tag;
  Record record;
  uint64_t number;
};

// Further `BlockFlags`.

/// The block is a *share*: it holds the part of another block's counts that
/// belongs to one tag. Its key is the offset of that other block's key, plus 1.
constexpr uint32_t Share = 1 << 14;
/// The share is that of the thread's present tag. Whatever the other block has
/// counted beyond the sum of its shares belongs to this one.
constexpr uint32_t OpenShare = 1 << 15;
constexpr uint32_t TagShift = 16;
constexpr uint32_t TagFlags = Share | OpenShare | ~uint32_t{0} << TagShift;

static_assert(sizeof(TagRecord) == 16);

} // namespace bough::abi

#endif
