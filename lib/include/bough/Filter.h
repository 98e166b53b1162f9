#ifndef BOUGH_FILTER_H
#define BOUGH_FILTER_H

#include "bough/Profile.h"

#pragma GCC visibility push(default)
namespace bough {

/// What to do with frames from system headers.
enum class SystemFrames : std::uint8_t {
  Show,
  /// Keep the outermost of each run of them: `main;std::sort;compare`.
  Collapse,
  /// Collapse, and keep the counts of the others in a child, `[internals]`.
  CollapseKeepingCounts,
  Hide,
};

/// The patterns are those of findFrames(). An empty one is not applied. The
/// first four may hold several, one on each line, of which any may match.
struct Filter {
  /// Keep only the stacks on which a frame matches.
  std::string focus;
  /// Drop the stacks on which a frame matches.
  std::string ignore;
  /// Take the frames that match off their stacks.
  std::string hide;
  /// Begin each stack at its outermost match, and drop those that have none.
  std::string showFrom;
  /// Keep the threads with this id or pid, or whose name matches.
  std::string thread;
  SystemFrames system = SystemFrames::Show;
  bool loops = true;
  /// Cut stacks after this many frames. Zero does not cut.
  std::size_t depth = 0;
};

/// The cost of a frame that is taken off a stack goes to the frame above it.
/// Its calls do not, so the calls of every remaining frame stay exact. A
/// pattern that matches nothing adds a warning, and a malformed one throws.
Profile filter(const Profile &profile, const Filter &filter);

/// The frames that `pattern` picks. It is a frame's whole name in any spelling,
/// or else an RE2 expression that is sought in short names. It is sought in
/// files, modules and loops too, where a match has to include one of `./@`, so
/// that `main` does not pick all of main.c.
std::vector<FrameId> findFrames(const Profile &profile,
                                const std::string &pattern);

/// Puts the work of each thread and OpenMP region under the context that
/// started it, if that is known. The work stays its own thread's, which gets
/// the creator's stack without its values. So no total changes, and
/// sumThreads() gives one tree. If nothing can be moved, a warning says why.
Profile underCreators(const Profile &profile);

/// A worker that ran one OpenMP region for several creators has a row in
/// Profile::threads() for each, of which all but the first have the property
/// "part". This gives each thread one row, and may forget the creators.
Profile joinThreadParts(const Profile &profile);

enum class Split : std::uint8_t { ByThread, ByProcess, ByTag };

/// One tree, whose outermost frames are placeholders for threads, processes or
/// tags.
Profile split(const Profile &profile, Split how);

/// A program can label its work with `bough_tag`. In a profile that keeps tags
/// apart, the stacks of such work begin with a placeholder, `[tag NAME]`, which
/// filter() leaves in place. These are the names, in order.
std::vector<std::string> tagsOf(const Profile &profile);
/// Takes those placeholders off their stacks.
Profile sumTags(const Profile &profile);
/// The work under one tag, without its placeholder. Throws if there is no such
/// tag, and says which there are.
Profile withTag(const Profile &profile, const std::string &tag);

} // namespace bough
#pragma GCC visibility pop

#endif
