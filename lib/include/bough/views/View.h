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
  /// The name of the metric. If it is empty, a view that has a metric of its
  /// own uses that, and any other the profile's default.
  std::string metric;
  /// These are as in a Filter. Where a list has several patterns, any may
  /// match.
  std::vector<std::string> focus, ignore, hide, showFrom;
  std::string thread;
  /// What to do with system frames. If it is none, the view's UsualSystem
  /// applies.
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
  /// Returns the selected part of a profile. `byDefault` is what to do with
  /// system frames if `system` is none. If it is CollapseKeepingCounts, a
  /// `system` of Collapse keeps the counts too.
  Profile apply(const Profile &profile, SystemFrames byDefault) const;
  /// Returns the metric that is named, or else the profile's default. Throws if
  /// the profile lacks it.
  MetricId metricIn(const Profile &profile) const;
};

/// What the rows of a view are about.
struct View {
  /// What becomes of system frames unless the selection says. A view with
  /// another default declares its own UsualSystem.
  static constexpr SystemFrames UsualSystem = SystemFrames::Collapse;

  /// The selected part of the input, to which all ids in the rows refer. Its
  /// threads are summed unless the view is about them.
  Profile profile;
  MetricId metric;
  Value total = 0;
};

/// How the names of frames are written.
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
  /// Returns the names on the path to `context`, outermost first, starting
  /// below `top`.
  std::vector<std::string> path(ContextId context, ContextId top = Root) const;

private:
  Profile Tree;
  Column<FrameId, std::string> Spelt;
};

/// Returns what a reader of a profile has to be told: its stored warnings, and
/// a further one if runs did not reach their end.
std::vector<std::string> warningsOf(const Metadata &metadata);

} // namespace bough::views
#pragma GCC visibility pop

#endif
