#include "transform/Tags.h"

#include "model/Placeholders.h"
#include "support/Text.h"
#include "transform/Copier.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

std::vector<std::string> tagsOf(const Profile &profile) {
  std::vector<std::string> tags;
  for (const Frame &frame : profile.frames())
    if (isTag(frame)) {
      std::string_view name = frame.name;
      name.remove_prefix(placeholders::TagPrefix.size());
      tags.emplace_back(name.substr(0, name.size() - 1));
    }
  std::ranges::sort(tags);
  return tags;
}

/// Keeps the stacks whose outermost frame is `wanted`, without their tags.
template <typename Wanted>
static Profile withoutTagFrames(const Profile &profile, Wanted wanted) {
  Builder builder;
  Copier copier(profile, builder);
  for (ContextId context : profile.contexts()) {
    const ContextId parent = profile.parent(context);
    const Frame &frame = profile.frame(context);
    if (parent == Root ? !wanted(frame) : !copier.target(parent))
      continue;
    if (isTag(frame))
      copier.hide(context);
    else
      copier.keep(context);
  }
  copier.copyValues();
  return std::move(builder).finish();
}

Profile sumTags(const Profile &profile) {
  if (std::ranges::none_of(profile.frames(), isTag))
    return profile;
  return withoutTagFrames(profile, [](const Frame &) { return true; });
}

Profile withTag(const Profile &profile, const std::string &tag) {
  constexpr std::size_t MostNamed = 12;
  const std::vector<std::string> tags = tagsOf(profile);
  if (tags.empty())
    throw Error("the profile has no tags: the program set none with bough_tag, "
                "or they were summed on loading");
  if (!std::ranges::binary_search(tags, tag))
    throw Error(fmt::format("the profile has no tag \"{}\"; it has {}", tag,
                            listFirst(tags, MostNamed)));
  return withoutTagFrames(profile, [name = tagFrameName(tag)](const Frame &it) {
    return isTag(it) && it.name == name;
  });
}

} // namespace bough
