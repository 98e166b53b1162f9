#ifndef BOUGH_MODEL_PLACEHOLDERS_H
#define BOUGH_MODEL_PLACEHOLDERS_H

#include "bough/Profile.h"

#include <string_view>

namespace bough {

/// The names of the placeholders that the library itself makes.
namespace placeholders {
/// A cost with no stack.
inline constexpr std::string_view Unattributed = "[unattributed]";
/// CPU time in system calls and page faults.
inline constexpr std::string_view Kernel = "[kernel]";
/// The cost of stacks whose every frame a filter hid.
inline constexpr std::string_view Hidden = "[hidden]";
/// The counts of the system frames that were collapsed into the one above.
inline constexpr std::string_view Internals = "[internals]";
/// Holds the contexts that found no room in a recording, by caller and callee.
inline constexpr std::string_view Collapsed = "[collapsed]";
/// Holds the functions of a recursion that has too many contexts, side by side.
inline constexpr std::string_view Recursion = "[recursion]";
inline constexpr std::string_view Pruned = "[pruned]";
/// The one loop of a placeholder, which holds the counts of all loops in it.
inline constexpr std::string_view Loops = "[loops]";
/// Begins the stacks of tagged work, followed by the tag and "]".
inline constexpr std::string_view TagPrefix = "[tag ";
/// Stands beside those when a profile is split by tag.
inline constexpr std::string_view Untagged = "[untagged]";
} // namespace placeholders

inline bool isPlaceholderName(std::string_view name) {
  using namespace placeholders;
  return name == Unattributed || name == Hidden || name == Internals ||
         name == Pruned;
}

inline std::string tagFrameName(std::string_view tag) {
  return std::string(placeholders::TagPrefix).append(tag) + ']';
}

inline bool isTag(const Frame &frame) {
  return frame.kind == FrameKind::Placeholder &&
         frame.name.starts_with(placeholders::TagPrefix);
}

} // namespace bough

#endif
