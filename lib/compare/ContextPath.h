#ifndef BOUGH_COMPARE_CONTEXTPATH_H
#define BOUGH_COMPARE_CONTEXTPATH_H

#include "bough/Profile.h"

#include <optional>

namespace bough {

/// A context as a user names it, to be found again in other builds.
class ContextPath {
public:
  /// Finds the path in `profile`, or returns none. `text` is whole names with
  /// ";" or " > " between them, each of which may lie anywhere below the one
  /// before.
  static std::optional<ContextPath> find(const Profile &profile,
                                         std::string_view text);

  /// Keeps only what `profile` has at and below the contexts that this path
  /// leads to. A frame is on the path if align() would match it, or if it is a
  /// function of the same name.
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
