#ifndef BOUGH_REPORT_COMPARISON_H
#define BOUGH_REPORT_COMPARISON_H

#include "FrameTable.h"
#include "Ranking.h"
#include "bough/Explanation.h"
#include "bough/Growth.h"
#include "support/JsonWriter.h"

namespace bough::report {

/// Writes the array `[before, after, whether that is beyond the noise]`.
void writeDelta(JsonWriter &json, std::string_view name, const Delta &delta);

/// Writes the places that account for a change in cost, the dearer ones first.
void writePlaces(JsonWriter &json, const Explanation &explanation,
                 FrameTable &frames);

/// For each metric of both sides: the tree, the functions and the causes.
void writeDiff(JsonWriter &json, const Diff &diff, const Room &room);

/// The curves that are not flat, the fastest growing first.
void writeGrowth(JsonWriter &json, const Growth &growth);

} // namespace bough::report

#endif
