#include "rt/Recording.h"

#include "rt/Memory.h"
#include "rt/Process.h"
#include "rt/RecordingFile.h"

#include <algorithm>
#include <cerrno>
#include <sys/resource.h>

namespace bough::rt {

abi::RecordingHeader *recording;
Mapping mapping;
size_t usedBytes;

namespace {

constexpr size_t FirstBytes = 128 << 10;
constexpr size_t LeastHeadroomBytes = 64 << 10;
constexpr size_t LargestStepBytes = 8 << 20;
/// Records name each other by 32-bit offsets.
constexpr size_t LargestFileBytes = (size_t{1} << 32) - LeastHeadroomBytes;
static_assert(FirstBytes % LargestPageBytes == 0 &&
              LargestFileBytes % LargestPageBytes == 0);

size_t largestBytes;
/// How much is mapped and has disk blocks behind it.
size_t reservedBytes;

/// Whole pages that have been appended but not yet handed out.
abi::Record *sparePages;

/// The file grows by multiples of this.
size_t granuleBytes() { return std::max<size_t>(16 << 10, pageBytes()); }

/// What to keep reserved: when the disk fills, collapsed contexts need room.
size_t withHeadroom(size_t bytes) {
  return alignUp(bytes + bytes / 8 + LeastHeadroomBytes, granuleBytes());
}

/// Maps a further segment, which takes the recording to `bytes`. Returns 0 or
/// an error number.
int grow(size_t bytes) {
  if (mapping.isFull())
    return ENOMEM;
  Segment *last = reservedBytes ? &mapping.segments().back() : nullptr;
  Segment next{.first = usedBytes};
  // If the file can no longer be opened, `file::map` gets at it through a page
  // that the new segment shares with the last one. So there has to be such a
  // page.
  if (last && usedBytes == reservedBytes)
    return ENOSPC;
  next.bytes = bytes - next.offset();
  if (!file::exists()) {
    if (!(next.address = static_cast<char *>(mapPages(next.bytes))))
      return ENOMEM;
  } else if (const long address = file::map(next.offset(), next.bytes, last);
             address < 0) {
    return -address;
  } else {
    next.address = reinterpret_cast<char *>(address);
    if (const int error =
            file::reserve(reservedBytes, bytes - reservedBytes,
                          next.address + (reservedBytes - next.offset()))) {
      sys(SYS_munmap, next.address, next.bytes);
      return error;
    }
  }
  mapping.add(next);
  reservedBytes = bytes;
  if (last) {
    const size_t kept = alignUp(usedBytes, pageBytes()) - last->offset();
    const size_t unused = std::exchange(last->bytes, kept) - kept;
    sys(SYS_munmap, last->address + kept, unused);
  }
  return 0;
}

/// Makes sure of room up to the offset `end`, as far as that can be had.
void reserveUpTo(size_t end) {
  const size_t wanted = std::min(withHeadroom(end), largestBytes);
  if (withHeadroom(end) > LargestFileBytes)
    setFlags(abi::LimitReached);
  if (wanted <= reservedBytes || hasFlags(abi::FileStuck))
    return;
  const size_t step =
      std::max(std::min(reservedBytes, LargestStepBytes), reservedBytes / 4);
  const size_t generous = alignUp(reservedBytes + step, granuleBytes());
  if (grow(std::clamp(generous, wanted, largestBytes)) != 0 &&
      grow(wanted) != 0)
    setFlags(abi::FileStuck);
}

/// Begins an empty recording, in a new file if `inFile`. Returns 0 or the
/// file's error number, and leaves `recording` alone if there is no room at
/// all.
int begin(bool inFile, size_t limitBytes, uint32_t parentPid, uint32_t flags) {
  mapping.clear();
  usedBytes = reservedBytes = 0;
  sparePages = nullptr;
  setMemoryLimit(limitBytes);
  largestBytes = alignUp(std::min(limitBytes, LargestFileBytes), pageBytes());
  const size_t bytes = std::min(FirstBytes, largestBytes);
  int error = inFile ? file::create() : 0;
  if (file::exists() && (error = grow(bytes)))
    file::remove();
  if (!file::exists() && grow(bytes) != 0)
    return error;

  auto &header = *at<abi::RecordingHeader>(0);
  header.version = abi::RecordingVersion;
  header.flags = flags;
  header.limitBytes = limitBytes;
  header.pid = sys(SYS_getpid);
  header.parentPid = parentPid;
  header.startNanos = header.latestNanos = clockNanos(CLOCK_REALTIME);
  at<abi::SealRecord>(abi::SealOffset)->record = {abi::SealRecord::Kind,
                                                  sizeof(abi::SealRecord)};
  header.usedBytes = usedBytes = abi::SealOffset + sizeof(abi::SealRecord);
  copyBytes(header.magic, abi::RecordingMagic, sizeof header.magic);
  recording = &header;
  return error;
}

} // namespace

int openRecording(const char *folder, const char *program, size_t limitBytes) {
  // Under RLIMIT_AS, most of the address space has to stay the program's.
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, RLIMIT_AS, nullptr, &space);
  if (folder)
    file::setPlace(folder, program);
  return begin(folder, std::min<size_t>(limitBytes, space.rlim_cur / 16),
               sys(SYS_getppid), 0);
}

bool reopenRecording(abi::RecordingHeader &parent, uint32_t flags) {
  recording = &parent;
  if (begin(true, parent.limitBytes, parent.pid, flags) != 0)
    __atomic_fetch_or(&parent.flags, abi::ChildLost, __ATOMIC_RELEASE);
  return recording != &parent;
}

void prepareForLosingPath() {
  file::extendSparsely(std::min(file::largestAllowed(), largestBytes));
}

void reserveAhead(size_t bytes) { reserveUpTo(usedBytes + bytes); }

void *reserveRecord(size_t bytes) {
  if (!ownsRecording())
    return nullptr;
  const size_t end = usedBytes + bytes;
  reserveUpTo(end);
  return end <= reservedBytes && charge(bytes) ? at<void>(usedBytes) : nullptr;
}

void commitRecord(size_t bytes) {
  storeRelease(usedBytes, usedBytes + bytes);
  storeRelease(recording->usedBytes, usedBytes);
}

abi::Record *takePages(size_t bytes) {
  constexpr size_t LargestBatchBytes = 64 << 10;
  const auto pad = [](void *place, size_t bytes) {
    return new (place) abi::Record{abi::RecordKind::Padding, uint32_t(bytes)};
  };
  if (!sparePages || sparePages->bytes < bytes) {
    // Each batch may waste most of a page, so there should be few of them.
    const size_t batch =
        isCollapsing()
            ? bytes
            : bytes *
                  std::max<size_t>(
                      std::min(usedBytes / 8, LargestBatchBytes) / bytes, 1);
    const size_t gap = alignUp(usedBytes, pageBytes()) - usedBytes;
    void *room = reserveRecord(gap + batch);
    if (!room)
      return nullptr;
    if (gap)
      pad(room, gap);
    sparePages = pad(at<void>(gap, room), batch);
    commitRecord(gap + batch);
  }
  abi::Record *pages = sparePages;
  const size_t rest = pages->bytes - bytes;
  sparePages = rest ? pad(at<void>(bytes, pages), rest) : nullptr;
  storeRelease<uint32_t>(pages->bytes, bytes);
  return pages;
}

} // namespace bough::rt
