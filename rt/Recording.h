// The recording: a shared file mapping that records are appended to. The kernel
// owns its pages, so it is readable at any time and outlives any kind of death.

#ifndef BOUGH_RT_RECORDING_H
#define BOUGH_RT_RECORDING_H

#include "abi/Recording.h"
#include "rt/Mapping.h"

namespace bough::rt {

/// The header. The records after it are to be reached through `at`.
extern abi::RecordingHeader *recording;
extern Mapping mapping;

/// The end of the last record. Unlike the header's copy, this stands still in a
/// forked child while the parent goes on.
extern size_t usedBytes;

/// The address of what lies at an offset in the recording.
template <typename T>
T *at(size_t offset) {
  return static_cast<T *>(mapping.at(offset));
}

/// The address that lies `distance` bytes after `base`, anywhere in memory.
template <typename T>
T *at(size_t distance, void *base) {
  return reinterpret_cast<T *>(static_cast<char *>(base) + distance);
}

/// Returns 0 for a place outside the recording.
inline uint32_t offsetOf(const void *place) { return mapping.offsetOf(place); }

inline bool isRecorded(const void *place) { return offsetOf(place); }

inline bool hasFlags(uint32_t any) {
  return loadAcquire(recording->flags) & any;
}

inline void setFlags(uint32_t flags) {
  if (!hasFlags(flags))
    __atomic_fetch_or(&recording->flags, flags, __ATOMIC_RELEASE);
}

/// Whether room has become scarce. New contexts then collapse to one for each
/// caller and callee, and all else takes as little room as it can.
inline bool isCollapsing() {
  return hasFlags(abi::LimitReached | abi::FileStuck);
}

/// Creates a file in `folder`, named for `program`, and maps it. Where `folder`
/// is null or the file fails, private memory stands in, so that the program
/// runs the same. Returns 0 or the file's error number. `recording` stays null
/// only if there is no address space.
int openRecording(const char *folder, const char *program, size_t limitBytes);

/// In a forked child: begins an empty recording, and leaves the parent's pages
/// where they are. Returns false if there is no room for one.
bool reopenRecording(abi::RecordingHeader &parent, uint32_t flags);

// All that follows needs `sharedState`.

/// Lets the recording grow later without access to its path.
void prepareForLosingPath();
/// Lets it grow by `bytes` without any system call.
void reserveAhead(size_t bytes);

/// `reserveRecord` returns zeroed room at the end of the recording, or null if
/// there is none. Readers do not see what is written there until `commitRecord`
/// is called, so a process that dies in between leaves no half record.
void *reserveRecord(size_t bytes);
void commitRecord(size_t bytes);

/// Returns a padding record that consists of whole pages, to be filled and then
/// given its kind. Returns null if there is no room.
abi::Record *takePages(size_t bytes);

/// Appends a zeroed `T` and `extraBytes` more, which `fill(T &)` writes before
/// anyone can see them. Returns null if there is no room.
template <typename T, typename Fill>
T *append(size_t extraBytes, Fill fill) {
  const size_t bytes = alignUp(sizeof(T) + extraBytes, 8);
  auto *record = static_cast<T *>(reserveRecord(bytes));
  if (!record)
    return nullptr;
  record->record = {T::Kind, static_cast<uint32_t>(bytes)};
  fill(*record);
  commitRecord(bytes);
  return record;
}

/// Calls `visit(const char *start, size_t bytes)` for each stretch of memory
/// that holds the records from `offset` on.
template <typename Visit>
void forEachStretch(size_t offset, Visit visit) {
  for (const Segment &segment : mapping.segments()) {
    if (segment.first <= offset)
      continue;
    visit(at<char>(offset), segment.first - offset);
    offset = segment.first;
  }
  visit(at<char>(offset), usedBytes - offset);
}

} // namespace bough::rt

#endif
