#ifndef BOUGH_VIEWS_JSON_H
#define BOUGH_VIEWS_JSON_H

#include "bough/Diff.h"
#include "bough/views/View.h"
#include "support/JsonWriter.h"

namespace bough::views {

/// Writes what the JSON of all views has in common. Each function adds fields
/// to the object that is open.
class Json : public JsonWriter {
public:
  Json(std::ostream &out, const Profile &profile, Spelling spelling)
      : JsonWriter(out), names(profile, spelling), Tree(profile) {}

  void header(const View &view);
  void frame(FrameId frame);
  void frame(ContextId context) { frame(Tree.frameId(context)); }
  /// `id` and `parent`, which make a tree of a list.
  void place(ContextId context);
  void path(ContextId context, std::string_view key = "path") {
    list(key, names.path(context));
  }
  /// The function that a loop is written in, if that is known.
  void owner(FrameId loop);

  const Names names;

private:
  const Profile &Tree;
};

const char *nameOf(Presence presence);
void writeDelta(JsonWriter &json, const Delta &delta);
void writeDelta(JsonWriter &json, std::string_view key, const Delta &delta);
void writeProperties(JsonWriter &json, std::string_view key,
                     const Properties &properties);
/// The warnings of both sides of a comparison, and then `own`.
void writeWarnings(JsonWriter &json, const Metadata &before,
                   const Metadata &after,
                   std::span<const std::string> own = {});

} // namespace bough::views

#endif
