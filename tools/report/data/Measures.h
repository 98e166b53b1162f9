// The parts of the measurements that are off by default.

#ifndef BOUGH_REPORT_MEASURES_H
#define BOUGH_REPORT_MEASURES_H

#include "Parts.h"
#include "bough/Profile.h"

namespace bough::report {

/// `threads`: each thread's life, and what was waited for. `profile` has its
/// threads, and is not yet filtered.
void addThreads(Parts &parts, const Profile &profile,
                const views::Selection &selection);

/// `memory`: what is still held, by context, if memory was measured.
void addMemory(Parts &parts, const Profile &summed);

/// `advice`: what to try, if there is anything.
void addAdvice(Parts &parts, const Profile &summed);

} // namespace bough::report

#endif
