#ifndef BOUGH_EXPORT_DOT_H
#define BOUGH_EXPORT_DOT_H

#include "bough/Profile.h"

#include <functional>
#include <iosfwd>

namespace bough {

/// Writes the whole call graph in Graphviz's language.
void drawGraph(const Profile &profile, MetricId metric,
               const std::function<std::string(FrameId)> &nameOf,
               std::ostream &out);

} // namespace bough

#endif
