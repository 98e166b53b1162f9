#ifndef BOUGH_MODEL_PLACEHOLDERS_H
#define BOUGH_MODEL_PLACEHOLDERS_H

#include <string_view>

namespace bough {

/// The names of the placeholders that the library itself makes.
namespace placeholders {
/// A cost with no stack.
inline constexpr std::string_view Unattributed = "[unattributed]";
/// The cost of stacks whose every frame a filter hid.
inline constexpr std::string_view Hidden = "[hidden]";
/// The counts of the system frames that were collapsed into the one above.
inline constexpr std::string_view Internals = "[internals]";
/// Holds the contexts that found no room in a recording, by caller and callee.
inline constexpr std::string_view Collapsed = "[collapsed]";
inline constexpr std::string_view Pruned = "[pruned]";
/// The one loop of a placeholder, which holds the counts of all loops in it.
inline constexpr std::string_view Loops = "[loops]";
} // namespace placeholders

inline bool isPlaceholderName(std::string_view name) {
  using namespace placeholders;
  return name == Unattributed || name == Hidden || name == Internals ||
         name == Pruned;
}

} // namespace bough

#endif
