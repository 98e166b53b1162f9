#include "FrameTable.h"

#include "bough/Names.h"

namespace bough::report {

constexpr std::size_t LongestPath = 256;
/// Templates can make a name longer than a screen.
constexpr std::size_t LongestName = 600;
constexpr const char *FrameKinds[] = {"function", "loop", "region", "library",
                                      "placeholder"};

Nomenclature::Key Nomenclature::keyOf(const Frame &frame) {
  return {frame.kind, frame.name, frame.file, frame.module, frame.nest};
}

Nomenclature::Nomenclature(const Profile &whole) {
  const Column<FrameId, std::string> names = displayNames(whole);
  for (FrameId id : names.ids())
    if (!whole.frames()[id].isScope())
      Names.emplace(keyOf(whole.frames()[id]), names[id]);
}

Column<FrameId, std::string> Nomenclature::namesIn(const Profile &part) const {
  Column<FrameId, std::string> names = displayNames(part);
  for (FrameId id : names.ids())
    if (auto given = Names.find(keyOf(part.frames()[id])); given != Names.end())
      names[id] = given->second;
  return names;
}

int FrameTable::row(FrameId frame) {
  if (!frame)
    return -1;
  if (!contains(frame)) {
    Rows[frame] = Frames.size();
    Frames.push_back(frame);
    row(Source.frames()[frame].owner);
  }
  return Rows[frame];
}

void FrameTable::writePath(JsonWriter &json, std::string_view name,
                           ContextId context) {
  std::vector<int> path;
  for (; context && context != Root && path.size() < LongestPath;
       context = Source.parent(context))
    path.push_back(row(Source.frameId(context)));
  json.list(name, std::vector(path.rbegin(), path.rend()));
}

static std::string clipped(std::string name) {
  if (name.size() <= LongestName)
    return name;
  std::size_t size = LongestName;
  while (size > 0 && (name[size] & 0xc0) == 0x80)
    --size;
  return name.substr(0, size) + "…";
}

void FrameTable::write(JsonWriter &json, const Nomenclature &given) const {
  const Column<FrameId, std::string> names = given.namesIn(Source);
  json.objects("frames", Frames, [&](FrameId id) {
    const Frame &frame = Source.frames()[id];
    json.field("name", names[id]);
    json.field("kind", FrameKinds[static_cast<int>(frame.kind)]);
    if (std::string full = fullName(frame); full != names[id])
      json.field("fullName", clipped(std::move(full)));
    if (!frame.file.empty())
      json.field("file", frame.file);
    if (frame.line != 0)
      json.field("line", frame.line);
    if (frame.system || (frame.owner && Source.frames()[frame.owner].system))
      json.field("system", true);
    if (frame.owner)
      json.field("owner", Rows[frame.owner]);
  });
}

} // namespace bough::report
