#include "report/FrameTable.h"

#include "bough/Names.h"

namespace bough::report {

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

/// Templates can make a name longer than a screen.
static std::string clipped(std::string name) {
  constexpr std::size_t Longest = 600;
  if (name.size() <= Longest)
    return name;
  std::size_t size = Longest;
  while (size > 0 && (name[size] & 0xc0) == 0x80)
    --size;
  return name.substr(0, size) + "…";
}

void FrameTable::write(JsonWriter &json) const {
  constexpr const char *Kinds[] = {"function", "loop", "region", "library",
                                   "placeholder"};
  Column<FrameId, std::string> names = displayNames(Source);
  json.objects("frames", Frames, [&](FrameId id) {
    const Frame &frame = Source.frames()[id];
    json.field("name", names[id]);
    json.field("kind", Kinds[static_cast<int>(frame.kind)]);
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
