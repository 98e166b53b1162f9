// The file behind the recording. No descriptor is kept, since programs close,
// count and reuse them: the file is found again by its absolute path.

#ifndef BOUGH_RT_RECORDINGFILE_H
#define BOUGH_RT_RECORDINGFILE_H

#include "rt/Mapping.h"

namespace bough::rt::file {

/// Says where this process and its children put their files.
void setPlace(const char *folder, const char *program);

/// Creates an empty file for this process. Returns 0 or an error number.
int create();
void remove();
bool exists();

/// Maps `bytes` of the file from `offset` on, which has to be that of a page.
/// The mapping goes to `where`, or anywhere if that is null. `known`, if given,
/// is a segment that holds the first page already, and the new mapping is
/// derived from it if the file cannot be opened. Returns the address or a
/// negated error.
long map(size_t offset, size_t bytes, const Segment *known,
         void *where = nullptr);

/// Puts disk blocks behind a part of the file that is mapped at `address`.
/// Touching it could otherwise raise SIGBUS. Returns 0 or an error number.
int reserve(size_t offset, size_t bytes, void *address);

/// Makes the file this long without taking disk space.
void extendSparsely(size_t bytes);

/// Exceeding RLIMIT_FSIZE raises SIGXFSZ, so it must never be tried.
size_t largestAllowed();

/// Whether the process's seccomp filters leave a way to make the file longer.
bool mayGrow();

} // namespace bough::rt::file

#endif
