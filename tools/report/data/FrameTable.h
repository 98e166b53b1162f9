#ifndef BOUGH_REPORT_FRAMETABLE_H
#define BOUGH_REPORT_FRAMETABLE_H

#include "bough/Profile.h"
#include "support/JsonWriter.h"

#include <span>

namespace bough::report {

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
  void write(JsonWriter &json) const;

private:
  const Profile &Source;
  Column<FrameId, int> Rows;
  std::vector<FrameId> Frames;
};

} // namespace bough::report

#endif
