// The recording: a shared file mapping that records are appended to. The kernel
// owns its pages, so it is readable at any time and outlives any kind of death.

#ifndef BOUGH_RT_RECORDING_H
#define BOUGH_RT_RECORDING_H

#include "abi/Recording.h"
#include "rt/System.h"

namespace bough::rt {

/// The start of the mapping, which never moves.
extern abi::RecordingHeader *recording;

/// The end of the last record. Unlike the header's copy, this stands still in a
/// forked child while the parent goes on.
extern size_t usedBytes;

template <typename T>
T *at(size_t offset, void *base = recording) {
  return reinterpret_cast<T *>(static_cast<char *>(base) + offset);
}

inline uint32_t offsetOf(const void *place) {
  return static_cast<const char *>(place) - at<char>(0);
}

inline bool hasFlags(uint32_t any) {
  return loadAcquire(recording->flags) & any;
}

inline void setFlags(uint32_t flags) {
  if (!hasFlags(flags))
    __atomic_fetch_or(&recording->flags, flags, __ATOMIC_RELEASE);
}

/// Creates a file in `folder`, named for `program`, and maps it. Where `folder`
/// is null or the file fails, private memory stands in, so that the program
/// runs the same. Returns 0 or the file's error number. `recording` stays null
/// only if there is no address space.
int openRecording(const char *folder, const char *program, size_t limitBytes);

/// In a forked child: replaces the mapping by that of a new file, at the same
/// address. `fill` copies the records to the zeroed memory that it is given.
bool reopenRecording(void (*fill)(void *copy));

/// Lets the recording grow later without access to its path.
void prepareForConfinement();

/// Exceeding RLIMIT_FSIZE raises SIGXFSZ, so it must never be tried.
size_t largestAllowedFile();

void *reserveRecord(size_t bytes);
void commitRecord(size_t bytes);

/// Appends a zeroed `T` and `extraBytes` more, which `fill(T &)` writes before
/// anyone can see them. Returns null if there is no room. Needs `sharedState`.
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

/// Calls `visit(abi::Record &)` for the records in a range of offsets.
template <typename Visit>
void forEachRecord(size_t offset, size_t end, Visit visit) {
  while (offset + sizeof(abi::Record) <= end) {
    auto &record = *at<abi::Record>(offset);
    if (loadAcquire(reinterpret_cast<uint32_t &>(record.kind)) == 0)
      return;
    visit(record);
    offset += record.bytes;
  }
}

/// Calls `visit(abi::BlockRecord &)` for the blocks in a chunk.
template <typename Visit>
void forEachBlock(abi::Record &chunk, Visit visit) {
  const size_t start = offsetOf(&chunk);
  forEachRecord(start + sizeof(abi::ChunkRecord), start + chunk.bytes,
                [&](abi::Record &block) {
                  visit(reinterpret_cast<abi::BlockRecord &>(block));
                });
}

} // namespace bough::rt

#endif
