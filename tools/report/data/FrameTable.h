#ifndef BOUGH_REPORT_FRAMETABLE_H
#define BOUGH_REPORT_FRAMETABLE_H

#include "bough/Profile.h"
#include "support/JsonWriter.h"

#include <span>

namespace bough::report {

/// The names that a whole profile gives its functions. A part of it might name
/// one more briefly, but a name in the page's address has to stay the same
/// function's when the user switches to another thread or tag.
class Nomenclature {
public:
  Nomenclature() = default;
  explicit Nomenclature(const Profile &whole);

  Column<FrameId, std::string> namesIn(const Profile &part) const;

private:
  using Key =
      std::tuple<FrameKind, std::string, std::string, std::string, std::string>;
  static Key keyOf(const Frame &frame);

  std::map<Key, std::string> Names;
};

/// Numbers the frames that a part mentions, so that it holds no others.
class FrameTable {
public:
  explicit FrameTable(const Profile &profile)
      : Source(profile), Rows(profile.frames().size(), -1) {}

  /// Adds a frame, with its owner, if it is new. No frame is row -1.
  int row(FrameId frame);
  bool contains(FrameId frame) const { return Rows[frame] >= 0; }
  /// In the order of their rows.
  std::span<const FrameId> frames() const { return Frames; }

  /// Writes the rows of a context's stack. A deep one keeps its inner end.
  void writePath(JsonWriter &json, std::string_view name, ContextId context);

  /// Writes the field "frames". Call it after the last row().
  void write(JsonWriter &json, const Nomenclature &given = {}) const;

private:
  const Profile &Source;
  Column<FrameId, int> Rows;
  std::vector<FrameId> Frames;
};

} // namespace bough::report

#endif
