#include "compare/Skeleton.h"

#include "bough/Costs.h"
#include "support/Hash.h"

#include <tsl/robin_map.h>

namespace bough {

bool isUsersCode(const Profile &profile, FrameId frame) {
  const Frame &function = profile.frames()[functionOf(profile, frame)];
  return function.kind == FrameKind::Function && !function.system;
}

/// A renamed function counts as being on both sides, under its new name.
static Column<FrameId, char> findOnBothSides(const Diff &diff) {
  const Profile &tree = diff.tree();
  Column<FrameId, char> before(tree.frames().size()), after(before);
  for (ContextId context : tree.contexts()) {
    before[tree.frameId(context)] |= diff.presence(context) != Presence::New;
    after[tree.frameId(context)] |= diff.presence(context) != Presence::Removed;
  }
  for (const Move &move : diff.moves())
    before[tree.frameId(move.to)] = true;
  for (FrameId frame : before.ids())
    before[frame] &= after[frame];
  return before;
}

Skeleton::Skeleton(const Diff &diff, std::span<const ContextId> tops)
    : JointOf(diff.tree().size(), Top), Begins(JointOf.size()) {
  const Profile &tree = diff.tree();
  for (ContextId top : tops)
    for (ContextId context : IdRange<ContextId>(std::max(top.index, 1U),
                                                tree.subtreeEnd(top).index))
      Contexts.push_back(context);

  const Column<FrameId, char> onBothSides = findOnBothSides(diff);
  tsl::robin_map<Words<2>, JointId, WordsHash> children;
  for (ContextId context : Contexts) {
    FrameId frame = tree.frameId(context);
    JointId above = JointOf[context] = JointOf[tree.parent(context)];
    if (!onBothSides[frame] || tree.frame(context).isScope() ||
        !isUsersCode(tree, frame))
      continue;
    JointId &joint = children[{above.index, frame.index}];
    if (!joint)
      joint = Joints.append({above, frame});
    JointOf[context] = joint;
    Begins[context] = true;
  }
}

} // namespace bough
