#ifndef BOUGH_MODEL_CANONICAL_H
#define BOUGH_MODEL_CANONICAL_H

#include "bough/Profile.h"

#include <tuple>

namespace bough {

/// The fields that identify a frame within a profile. Frames are sorted by
/// them, which puts functions before the loops that they own.
inline auto identityOf(const Frame &frame) {
  bool byLine = frame.kind == FrameKind::Loop && frame.nest.empty();
  std::string_view scope;
  if (frame.local || byLine)
    scope = frame.file.empty() ? frame.module : frame.file;
  return std::tuple(frame.owner.index + 1, std::string_view(frame.name),
                    frame.kind, std::string_view(frame.nest), scope,
                    byLine ? frame.line : 0);
}

/// Sorts every table by content, and the contexts into pre-order. Rows must be
/// distinct, and parents and owners must come before what refers to them.
void canonicalize(detail::Tables &tables, Metadata &metadata);

} // namespace bough

#endif
