#include "compare/ContextPath.h"

#include "bough/Names.h"
#include "support/Text.h"
#include "transform/Copier.h"
#include "transform/Matching.h"

#include <algorithm>

namespace bough {

static std::vector<std::string> splitPath(std::string text) {
  for (std::size_t at = 0; (at = text.find(" > ")) != std::string::npos;)
    text.replace(at, 3, ";");
  std::vector<std::string> names;
  for (std::string_view rest = text; !rest.empty();)
    names.emplace_back(trim(takeUntil(rest, ';')));
  return names;
}

std::optional<ContextPath> ContextPath::find(const Profile &profile,
                                             std::string_view text) {
  ContextPath path;
  path.Names = splitPath(std::string(text));
  path.Frames = profile.frames();
  path.Named.resize(path.Names.size());
  Column<FrameId, std::string> shown = displayNames(profile);
  for (FrameId id : path.Frames.ids()) {
    const Frame &frame = path.Frames[id];
    std::set spellings{shown[id], shortName(frame), fullName(frame),
                       frame.name};
    for (std::size_t step = 0; step < path.Names.size(); ++step)
      if (!path.Names[step].empty() && spellings.contains(path.Names[step]))
        path.Named[step].insert(id);
  }
  if (std::ranges::count(path.select(profile), true) == 0)
    return std::nullopt;
  return path;
}

Column<ContextId, char> ContextPath::select(const Profile &profile) const {
  Column<FrameId, FrameId> matches = matchFrames(profile.frames(), Frames);
  // A function keeps its short name when its parameters change, whereas a
  // loop's name holds its line, at which another may stand by now.
  Column<FrameId, std::string> names;
  for (const Frame &frame : profile.frames())
    names.push_back(frame.kind == FrameKind::Loop ? "\n" : shortName(frame));

  Column<ContextId, std::size_t> steps(profile.size());
  Column<ContextId, char> selected(profile.size());
  for (ContextId context : profile.contexts()) {
    FrameId frame = profile.frameId(context);
    std::size_t step = steps[profile.parent(context)];
    if (step < Names.size() &&
        (Named[step].contains(matches[frame]) || Names[step] == names[frame]))
      ++step;
    steps[context] = step;
    selected[context] = step == Names.size();
  }
  return selected;
}

Profile ContextPath::narrow(const Profile &profile) const {
  profile.requireContexts("--context");
  Column<ContextId, char> selected = select(profile), needed = selected;
  for (ContextId context : profile.contextsBottomUp())
    needed[profile.parent(context)] |= needed[context];

  Builder builder;
  Copier copier(profile, builder);
  for (ContextId context : profile.contexts()) {
    if (needed[context])
      copier.keep(context);
    if (!selected[context])
      copier.dropValues(context);
  }
  copier.copyValues({.locations = false, .attachments = false});
  return std::move(builder).finish();
}

} // namespace bough
