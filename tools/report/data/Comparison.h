#ifndef BOUGH_REPORT_COMPARISON_H
#define BOUGH_REPORT_COMPARISON_H

#include "Ranking.h"
#include "bough/Diff.h"
#include "bough/Growth.h"
#include "support/JsonWriter.h"

namespace bough::report {

/// For each metric of both sides: the tree, the functions and the causes.
void writeDiff(JsonWriter &json, const Diff &diff, const Room &room);

/// The curves that are not flat, the fastest growing first.
void writeGrowth(JsonWriter &json, const Growth &growth);

} // namespace bough::report

#endif
