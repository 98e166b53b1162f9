#ifndef BOUGH_NAMES_H
#define BOUGH_NAMES_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// A frame's name with nothing left out: demangled, or `loop@FILE:LINE`.
std::string fullName(const Frame &frame);

/// The full name without return type, template arguments and parameters, if it
/// is a C++ name: `std::vector::push_back`.
std::string shortName(const Frame &frame);

/// Names to show to people. Each is the short name plus as little as tells it
/// from the other functions of the profile: parameters, template arguments, the
/// source file or, where those would be unwieldy, a number.
Column<FrameId, std::string> displayNames(const Profile &profile);

/// Names to hand to programs. Imported names stay as their file spelt them.
/// Recorded ones are displayNames(), except that no source file is added.
Column<FrameId, std::string> exportedNames(const Profile &profile);

} // namespace bough
#pragma GCC visibility pop

#endif
