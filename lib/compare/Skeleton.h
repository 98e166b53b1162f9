#ifndef BOUGH_COMPARE_SKELETON_H
#define BOUGH_COMPARE_SKELETON_H

#include "bough/Diff.h"

namespace bough {

using JointId = Id<struct JointTag>;

/// The tree of a diff, reduced to what a refactoring leaves alone. Its nodes,
/// the joints, are the calls among the user's functions that both sides have.
/// Every other context belongs to the joint above it: loops, system frames, and
/// the functions that one side lacks. So the work of an extracted or inlined
/// function is at the same joint on both sides, and so is that of all it calls.
///
/// A function here is one of the source. Its overloads and instances are one,
/// so that it stays the same function when a type in its signature changes.
class Skeleton {
public:
  struct Joint {
    JointId parent;
    FrameId function;
  };

  /// The root joint. It has no function, and holds whatever no other joint
  /// calls.
  static constexpr JointId Top{0};

  /// Covers the subtrees at `tops`, which must be in pre-order and must not
  /// overlap.
  Skeleton(const Diff &diff, std::span<const ContextId> tops);

  /// Parents come before their children.
  const Column<JointId, Joint> &joints() const { return Joints; }
  /// The contexts of those subtrees, parents first.
  std::span<const ContextId> contexts() const { return Contexts; }
  JointId jointOf(ContextId context) const { return JointOf[context]; }
  /// Whether a context is a call of its joint's function.
  bool begins(ContextId context) const { return Begins[context]; }
  /// The frame that stands for all that are the same function or loop of the
  /// source.
  FrameId inSource(FrameId frame) const { return InSource[frame]; }
  /// Which sides have that function or loop, in any context.
  Presence presence(FrameId frame) const { return Presences[InSource[frame]]; }

private:
  Column<FrameId, FrameId> InSource;
  Column<FrameId, Presence> Presences;
  Column<JointId, Joint> Joints{Joint()};
  std::vector<ContextId> Contexts;
  Column<ContextId, JointId> JointOf;
  Column<ContextId, char> Begins;
};

/// Whether a frame is a function, loop or region outside the system headers.
bool isUsersCode(const Profile &profile, FrameId frame);

} // namespace bough

#endif
