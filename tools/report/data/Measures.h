// The parts that list findings: leaks and advice.

#ifndef BOUGH_REPORT_MEASURES_H
#define BOUGH_REPORT_MEASURES_H

#include "FrameTable.h"
#include "Listings.h"

namespace bough::report {

/// Adds the part `memory/NAME`, if memory was measured: what is still held, by
/// context. `summed` has been filtered, and has no threads.
void addMemory(Parts &parts, const std::string &name, const Profile &summed,
               const Nomenclature &names);

/// Adds the part `advice`, if there is any. `profile` is not yet filtered.
void addAdvice(Parts &parts, const Profile &profile,
               const views::Selection &selection, Mentions &mentions);

} // namespace bough::report

#endif
