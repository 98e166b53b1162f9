#ifndef BOUGH_REPORT_THREADS_H
#define BOUGH_REPORT_THREADS_H

#include "Parts.h"
#include "bough/Profile.h"

namespace bough::report {

/// The contexts of one thread with all their data. A filter would not do, as it
/// goes by a thread's id, which a thread of another run may have too.
Profile onlyThread(const Profile &profile, ThreadId thread);

/// Adds the part `threads`, with the name and the life of each. The first
/// thousand are kept, and so are those of `wanted`. `profile` has its threads,
/// and is not yet filtered.
void addThreads(Parts &parts, const Profile &profile,
                const views::Selection &selection,
                std::span<const ThreadId> wanted);

/// Adds the part `waits/NAME`, if waits were measured: what was waited for, by
/// which threads, and where. `profile` has its threads, and has been filtered.
void addWaits(Parts &parts, const std::string &name, const Profile &profile);

} // namespace bough::report

#endif
