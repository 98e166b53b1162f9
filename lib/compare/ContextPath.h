#ifndef BOUGH_COMPARE_CONTEXTPATH_H
#define BOUGH_COMPARE_CONTEXTPATH_H

#include "bough/Profile.h"

#include <optional>

namespace bough {

/// A context as a user names it, to be found again in other builds.
class ContextPath {
public:
  /// `text` is whole names with ";" or " > " between them. Each lies anywhere
  /// below the one before. None if `profile` has no such context.
  static std::optional<ContextPath> find(const Profile &profile,
                                         std::string_view text);

  /// Only what `profile` has at and below the contexts that this path leads
  /// to. Frames are matched as align() does, or functions by their name.
  Profile narrow(const Profile &profile) const;

private:
  /// Whether each context of `profile` is, or lies below, one that is meant.
  Column<ContextId, char> select(const Profile &profile) const;

  std::vector<std::string> Names;
  Column<FrameId, Frame> Frames;
  /// For each name, those of Frames that have it.
  std::vector<std::set<FrameId>> Named;
};

} // namespace bough

#endif
