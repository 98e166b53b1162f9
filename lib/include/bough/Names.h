#ifndef BOUGH_NAMES_H
#define BOUGH_NAMES_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// Returns a frame's name with nothing left out. A function's is demangled, and
/// a loop's is `loop@FILE:LINE`.
std::string fullName(const Frame &frame);

/// Returns the full name, but for a C++ function without its return type,
/// template arguments and parameters: `std::vector::push_back`.
std::string shortName(const Frame &frame);

/// Returns the names to show to people. Each is the short name, plus as little
/// as it takes to tell the frame from the other functions of the profile:
/// parameters, template arguments, the source file or, where those would be
/// unwieldy, a number.
Column<FrameId, std::string> displayNames(const Profile &profile);

/// Returns the names to hand to other programs. An imported name stays as its
/// file spelt it. A recorded name is as in displayNames(), except that no
/// source file is added.
Column<FrameId, std::string> exportedNames(const Profile &profile);

} // namespace bough
#pragma GCC visibility pop

#endif
