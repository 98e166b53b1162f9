#ifndef BOUGH_REPORT_SLICE_H
#define BOUGH_REPORT_SLICE_H

#include "FrameTable.h"
#include "Parts.h"
#include "Ranking.h"

namespace bough::report {

/// Adds the parts `slice/NAME` and `bottom-up/NAME`: the trees, tables and call
/// graph of one position of the page's switches, for every metric. All figures
/// are those of the whole profile, whose threads have to be summed already.
void addSlice(Parts &parts, const std::string &name, const Profile &profile,
              const Nomenclature &names, const Room &room);

} // namespace bough::report

#endif
