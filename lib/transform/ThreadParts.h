#ifndef BOUGH_TRANSFORM_THREADPARTS_H
#define BOUGH_TRANSFORM_THREADPARTS_H

#include "bough/Profile.h"

namespace bough {

/// Gives each thread a single row in Profile::threads().
///
/// A worker that ran one OpenMP region for several creators has a row for each
/// creator, and all but the first of them have the property "part". Once the
/// rows are joined, underCreators() may no longer know who started that work.
Profile joinThreadParts(const Profile &profile);

} // namespace bough

#endif
