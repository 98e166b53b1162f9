// What all views have in common. A view answers one question about a profile.
// It is a function that takes a Selection and returns plain rows, and a
// writeJson() that gives those rows as `bough COMMAND --json` does.
//
//   views::Top top = views::top(load("app.bough"), {.focus = {"parse"}});
//   views::Names names(top.profile);
//   for (const views::Top::Row &row : top.rows)
//     std::cout << names[row.frame] << ' ' << row.cost.self << '\n';
//
// A view throws an Error if the profile lacks what it needs. A figure that a
// filter or subtract() has made unknowable is left out, or marked as a bound.

#ifndef BOUGH_VIEWS_VIEW_H
#define BOUGH_VIEWS_VIEW_H

#include "bough/Filter.h"

#include <iosfwd>
#include <optional>

#pragma GCC visibility push(default)
namespace bough::views {

/// A metric and a part of a profile, as the options of the commands choose
/// them.
struct Selection {
  /// Empty for the view's own, or else the profile's default.
  std::string metric;
  /// The patterns of a Filter. Of several, any may match.
  std::vector<std::string> focus, ignore, hide, showFrom;
  std::string thread;
  /// None for the view's UsualSystem.
  std::optional<SystemFrames> system;
  bool loops = true;
  std::size_t depth = 0;
  std::optional<Split> split;
  /// Keeps the work under this tag. Without it or Split::ByTag, tags are
  /// summed.
  std::string tag;
  /// Applies underCreators() ahead of the filters.
  bool underCreator = false;

  /// Whether it needs a profile that keeps its threads apart.
  bool needsThreads() const { return !thread.empty() || split || underCreator; }
  /// Whether it needs a profile that was loaded with its tags.
  bool needsTags() const { return !tag.empty() || split == Split::ByTag; }
  /// The selected part of a profile. If `byDefault` keeps the counts of
  /// collapsed frames, then so does a `system` of Collapse.
  Profile apply(const Profile &profile, SystemFrames byDefault) const;
  /// The metric that is named, or the default. Throws if there is none.
  MetricId metricIn(const Profile &profile) const;
};

/// What the rows of a view are about.
struct View {
  /// What becomes of system frames unless the selection says. A view may have
  /// its own.
  static constexpr SystemFrames UsualSystem = SystemFrames::Collapse;

  /// The selected part of the input, to which all ids in the rows refer. Its
  /// threads are summed unless the view is about them.
  Profile profile;
  MetricId metric;
  Value total = 0;
};

enum class Spelling : std::uint8_t {
  Display,  ///< As displayNames(), for people.
  Exported, ///< As exportedNames(), for programs.
  Full,     ///< As fullName().
};

/// The names of a profile's frames and contexts.
class Names {
public:
  explicit Names(const Profile &profile, Spelling spelling = Spelling::Display);

  const std::string &operator[](FrameId frame) const { return Spelt[frame]; }
  const std::string &operator[](ContextId context) const {
    return Spelt[Tree.frameId(context)];
  }
  /// The names from below `top` down to a context.
  std::vector<std::string> path(ContextId context, ContextId top = Root) const;

private:
  Profile Tree;
  Column<FrameId, std::string> Spelt;
};

/// What a reader has to know: the stored warnings, and one for the runs that
/// did not reach their end.
std::vector<std::string> warningsOf(const Metadata &metadata);

/// "exit status 0", "killed by signal 9 (Killed)"; empty if it is not known.
std::string describeEnding(const Run &run);

} // namespace bough::views
#pragma GCC visibility pop

#endif
