#include "compare/Skeleton.h"

#include "bough/Costs.h"
#include "bough/Names.h"
#include "support/Hash.h"
#include "support/Text.h"

#include <tsl/robin_map.h>

namespace bough {

bool isUsersCode(const Profile &profile, FrameId frame) {
  const Frame &function = profile.frames()[functionOf(profile, frame)];
  return function.kind == FrameKind::Function && !function.system;
}

static Column<FrameId, FrameId> groupBySource(const Profile &tree) {
  std::map<std::tuple<FrameId, FrameKind, std::string, std::string_view>,
           FrameId>
      firsts;
  Column<FrameId, FrameId> groups;
  for (FrameId id : tree.frames().ids()) {
    const Frame &frame = tree.frames()[id];
    FrameId owner = frame.owner ? groups[frame.owner] : FrameId();
    std::string name =
        frame.owner && !frame.nest.empty() ? frame.nest : shortName(frame);
    std::string_view file = frame.owner ? "" : baseName(frame.file);
    groups.push_back(
        firsts.try_emplace({owner, frame.kind, name, file}, id).first->second);
  }
  return groups;
}

/// What was renamed counts as being on both sides, under its new name.
static Column<FrameId, Presence>
findPresences(const Diff &diff, const Column<FrameId, FrameId> &inSource) {
  const Profile &tree = diff.tree();
  Column<FrameId, char> before(tree.frames().size()), after(before);
  for (ContextId context : tree.contexts()) {
    FrameId frame = inSource[tree.frameId(context)];
    before[frame] |= diff.presence(context) != Presence::New;
    after[frame] |= diff.presence(context) != Presence::Removed;
  }
  Column<FrameId, char> renamed(before.size());
  for (const Move &move : diff.moves())
    renamed[inSource[tree.frameId(move.to)]] |= move.renamed;

  Column<FrameId, Presence> presences;
  for (FrameId frame : before.ids())
    presences.push_back(renamed[inSource[functionOf(tree, frame)]] ||
                                before[frame] == after[frame]
                            ? Presence::Both
                        : after[frame] ? Presence::New
                                       : Presence::Removed);
  return presences;
}

Skeleton::Skeleton(const Diff &diff, std::span<const ContextId> tops)
    : InSource(groupBySource(diff.tree())),
      Presences(findPresences(diff, InSource)),
      JointOf(diff.tree().size(), Top), Begins(JointOf.size()) {
  const Profile &tree = diff.tree();
  for (ContextId top : tops)
    for (ContextId context : IdRange<ContextId>(std::max(top.index, 1U),
                                                tree.subtreeEnd(top).index))
      Contexts.push_back(context);

  tsl::robin_map<Words<2>, JointId, WordsHash> children;
  for (ContextId context : Contexts) {
    FrameId frame = InSource[tree.frameId(context)];
    JointId above = JointOf[context] = JointOf[tree.parent(context)];
    if (Presences[frame] != Presence::Both || tree.frame(context).isScope() ||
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
