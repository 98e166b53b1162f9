// Lets one check stand for several accesses. Among reads with no write between
// them the order does not matter, nor among writes with no read between them.

#ifndef BOUGH_PASS_SHARING_MERGECHECKS_H
#define BOUGH_PASS_SHARING_MERGECHECKS_H

#include "pass/sharing/Checks.h"

namespace bough {

/// Merges the checks of adjacent bytes, and a read with the write of the same
/// bytes that follows it. The traffic that is recorded stays the same.
void mergeChecks(std::vector<SharingCheck> &checks);

/// Drops the check of a read if the thread has just read or written those
/// bytes. Where several accesses lie close together, the first check takes on
/// the heat of the others.
void thinChecks(std::vector<SharingCheck> &checks);

} // namespace bough

#endif
