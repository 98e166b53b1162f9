#include "views/Json.h"

#include <cmath>

namespace bough::views {

void Json::header(const View &view) {
  field("metric", Tree.metrics()[view.metric].name);
  field("unit", Tree.metrics()[view.metric].unit);
  field("total", view.total);
  field("runs", Tree.metadata().runs.size());
  list("warnings", warningsOf(Tree.metadata()));
}

void Json::frame(FrameId id) {
  constexpr const char *kindNames[] = {"function", "loop", "region", "library",
                                       "placeholder"};
  const Frame &frame = Tree.frames()[id];
  field("name", names[id]);
  if (frame.kind != FrameKind::Function)
    field("kind", kindNames[static_cast<int>(frame.kind)]);
  if (!frame.name.empty() && frame.name != names[id])
    field("symbol", frame.name);
  if (!frame.file.empty())
    field("file", frame.file);
  if (frame.line != 0)
    field("line", frame.line);
  if (!frame.module.empty())
    field("module", frame.module);
}

void Json::place(ContextId context) {
  field("id", context.index);
  field("parent", Tree.parent(context).index);
}

void Json::owner(FrameId loop) {
  if (FrameId function = Tree.frames()[loop].owner)
    field("function", names[function]);
}

void writeDelta(JsonWriter &json, const Delta &delta) {
  json.field("before", delta.before);
  json.field("after", delta.after);
  json.field("change", delta.change());
  json.field("relative", delta.relativeChange());
  json.field("significant", delta.isSignificant());
  if (delta.noise > 0)
    json.field("noise", std::round(delta.noise));
}

void writeDelta(JsonWriter &json, std::string_view key, const Delta &delta) {
  json.key(key).object([&] { writeDelta(json, delta); });
}

const char *nameOf(Presence presence) {
  constexpr const char *spellings[] = {"both", "new", "removed"};
  return spellings[static_cast<int>(presence)];
}

void writeProperties(JsonWriter &json, std::string_view key,
                     const Properties &properties) {
  json.key(key).object([&] {
    for (const auto &[name, value] : properties)
      json.field(name, value);
  });
}

void writeWarnings(JsonWriter &json, const Metadata &before,
                   const Metadata &after, std::span<const std::string> own) {
  std::vector<std::string> warnings;
  for (const std::string &warning : warningsOf(before))
    warnings.push_back("old: " + warning);
  for (const std::string &warning : warningsOf(after))
    warnings.push_back("new: " + warning);
  warnings.insert(warnings.end(), own.begin(), own.end());
  json.list("warnings", warnings);
}

} // namespace bough::views
