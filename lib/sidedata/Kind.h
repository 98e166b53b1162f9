// Side data is what the library measures beyond sums: histograms, tables and
// states. A profile carries it as attachments. Each kind is a structure that
// lists its fields, and names the rules by which transforms treat it.
//
//   struct WaitCount {
//     static constexpr Kind Rules{.name = "bough.wait-count"};
//     std::string kind, object;
//     auto fields() { return std::tie(kind, object); }
//   };
//
// Kind.cpp lists the kinds, and docs/stored-format.md gives their payloads.

#ifndef BOUGH_SIDEDATA_KIND_H
#define BOUGH_SIDEDATA_KIND_H

#include "bough/Builder.h"

namespace bough::side {

/// What a transform has done with a context.
enum class Fate : std::uint8_t {
  Dropped, ///< A filter has left its values out.
  Kept,
  Hidden, ///< Its frame is off the stack, and its work is its caller's.
  Pooled, ///< It was pruned, and all its values are a placeholder's.
};

/// Some attachments of one context.
using Attached = std::span<const Attachment>;

/// Given all that a context holds in two snapshots, returns the attachments
/// called `name` that it has in the interval between them.
using Subtraction = std::vector<Attachment>(std::string_view name,
                                            Attached later, Attached earlier);
/// For sums: the rows whose weight has grown, and by how much.
Subtraction keepGrowth;
/// For states, which hold at the end of the interval.
Subtraction keepLater;
/// For what cannot be known of an interval.
Subtraction leaveOut;

struct Kind {
  /// What becomes of the data when its context is taken out of the tree.
  enum Removal : std::uint8_t {
    Follow, ///< It goes where the context's work goes.
    Drop,   ///< It is about that very frame, and would be false of another.
  };
  /// What becomes of the data when profiles are summed.
  enum Merging : std::uint8_t {
    Add,   ///< Equal rows add their weights, and others stay side by side.
    Renew, ///< The merge works it out again.
  };

  std::string_view name;
  Removal hidden = Follow, pruned = Follow;
  Merging merged = Add;
  Subtraction *subtract = keepGrowth;
  /// Data on Root that describes the whole profile can become false when
  /// contexts are removed. If so, this attaches the corrections to `target`,
  /// given what has become of each context of `source`.
  void (*amend)(const Profile &source, const Column<ContextId, Fate> &fates,
                Builder &target) = nullptr;
};

/// Finds the kind of side data that has this name. Returns null for the name of
/// a user's own attachment.
const Kind *findKind(std::string_view name);

} // namespace bough::side

#endif
