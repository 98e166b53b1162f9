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
  /// Collapse, and keep the counts of the frames that are taken off in a
  /// placeholder, `[internals]`, under the one that stays.
  CollapseKeepingCounts,
  Hide,
};

/// Chooses a part of a profile. The patterns are those of findFrames(), and an
/// empty one is not applied. Each of `focus`, `ignore`, `hide` and `showFrom`
/// may hold several patterns, one on each line, of which any may match.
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
  /// If false, take loops off their stacks.
  bool loops = true;
  /// Cut stacks after this many frames. Zero does not cut.
  std::size_t depth = 0;
};

/// Returns the part of a profile that `filter` chooses. The cost of a frame
/// that is taken off a stack goes to the frame above it. Its calls do not, so
/// the calls of every remaining frame stay exact. A pattern that matches
/// nothing adds a warning, and a malformed one throws.
Profile filter(const Profile &profile, const Filter &filter);

/// Returns the frames that `pattern` picks. A pattern is the whole name of a
/// frame in any spelling, or else an RE2 expression that is sought in short
/// names. An expression is also sought in the names of files, modules and
/// loops. There the match has to include one of the characters `./@`, so that
/// `main` does not pick all of main.c.
std::vector<FrameId> findFrames(const Profile &profile,
                                const std::string &pattern);

/// Puts the work of each thread and OpenMP region under the context that
/// started it, if that is known. The work still belongs to the thread that did
/// it, which gets a copy of the creator's stack without its values. So no total
/// changes, and sumThreads() then gives one tree. If nothing can be moved, a
/// warning says why.
Profile underCreators(const Profile &profile);

enum class Split : std::uint8_t { ByThread, ByProcess, ByTag };

/// Begins each stack with a placeholder for its thread, its process or its tag.
/// Splitting by thread or process leaves one tree without threads. Splitting by
/// tag needs a profile that was loaded with LoadOptions::keepTags.
Profile split(const Profile &profile, Split how);

/// Returns the names with which the program has labelled its work by
/// `bough_tag`, in alphabetical order. There are none unless the profile was
/// loaded with LoadOptions::keepTags.
std::vector<std::string> tagsOf(const Profile &profile);

/// Keeps only the work under one tag, without its placeholder. Throws if there
/// is no such tag, and says which there are.
Profile withTag(const Profile &profile, const std::string &tag);

} // namespace bough
#pragma GCC visibility pop

#endif
