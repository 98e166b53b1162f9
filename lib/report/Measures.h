// The parts that lib/measure has the figures for. Each is added only if the
// profile has something to say.

#ifndef BOUGH_REPORT_MEASURES_H
#define BOUGH_REPORT_MEASURES_H

#include "bough/Profile.h"
#include "report/Parts.h"

namespace bough::report {

/// `threads`: each thread's life, and what was waited for. `summed` is
/// `profile` with its threads summed.
void addThreads(Parts &parts, const Profile &profile, const Profile &summed);

/// `memory`: what is still held, by context.
void addMemory(Parts &parts, const Profile &summed);

/// `advice`: what to try.
void addAdvice(Parts &parts, const Profile &summed);

} // namespace bough::report

#endif
