#include "rt/Recording.h"

#include "rt/Memory.h"
#include "rt/Text.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <linux/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace bough::rt {

abi::RecordingHeader *recording;
size_t usedBytes;

namespace {

constexpr size_t GranuleBytes = 64 << 10;
constexpr size_t LargestStepBytes = 8 << 20;
/// Records name each other by 32-bit offsets.
constexpr size_t LargestFileBytes = (size_t{1} << 32) - GranuleBytes;

/// No descriptor is kept, since programs close, count and reuse them. The file
/// is found again by its absolute path.
Text folderPath, programName, filePath;
struct stat fileIdentity;

size_t mappedBytes;
/// How much has disk blocks behind it. Touching more could raise SIGBUS.
size_t reservedBytes;

/// What to keep reserved: when the disk fills, collapsed contexts need room.
size_t withHeadroom(size_t bytes) {
  return alignUp(bytes + bytes / 8 + GranuleBytes, GranuleBytes);
}

bool pathLeadsToFile(struct stat &status) {
  return sys(SYS_stat, filePath.data(), &status) == 0 &&
         status.st_ino == fileIdentity.st_ino &&
         status.st_dev == fileIdentity.st_dev;
}

void extendSparsely(size_t bytes) {
  struct stat status;
  if (pathLeadsToFile(status) && static_cast<size_t>(status.st_size) < bytes)
    sys(SYS_truncate, filePath.data(), bytes);
}

/// Puts disk blocks behind the first `bytes` of the file mapped at `base`.
int reserve(void *base, size_t bytes) {
  if (bytes > largestAllowedFile())
    return EFBIG;
  const size_t more = bytes - reservedBytes;
  struct stat status;
  long result = pathLeadsToFile(status)
                    ? sys(SYS_open, filePath.data(), O_RDWR | O_CLOEXEC)
                    : -ENOENT;
  if (const long file = result; file >= 0) {
    result = sys(SYS_fallocate, file, 0, reservedBytes, more);
    sys(SYS_close, file);
  }
  // This way needs neither a descriptor nor a file system with `fallocate`.
  if (result < 0 && result != -ENOSPC && result != -EDQUOT) {
    extendSparsely(bytes);
    if (sys(SYS_madvise, at<char>(reservedBytes, base), more,
            MADV_POPULATE_WRITE) == 0)
      result = 0;
  }
  if (result == 0)
    reservedBytes = bytes;
  return -result;
}

void makeFolders(char *path) {
  for (char *end = path + 1; *end; ++end) {
    if (*end != '/')
      continue;
    *end = 0;
    sys(SYS_mkdir, path, 0777);
    *end = '/';
  }
}

/// Returns a descriptor or a negated error. One process ID may run several
/// images, and several hosts may share a folder.
long createFile() {
  bool madeFolders = false;
  for (uint64_t attempt = 0;;) {
    filePath.clear() << folderPath.data() << "/" << programName.data() << "."
                     << sys(SYS_getpid);
    if (attempt)
      filePath << "." << attempt;
    filePath << abi::RecordingExtension;
    const long file = sys(SYS_open, filePath.data(),
                          O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file == -EEXIST) {
      ++attempt;
    } else if (file == -ENOENT && !madeFolders) {
      makeFolders(filePath.data());
      madeFolders = true;
    } else {
      return file;
    }
  }
}

/// Maps a new file with `bytes` reserved, or sets `error` and returns null.
void *mapNewFile(size_t bytes, int &error) {
  const long file = createFile();
  if (file < 0) {
    error = -file;
    return nullptr;
  }
  sys(SYS_fstat, file, &fileIdentity);
  const long address = sys(SYS_mmap, nullptr, mappedBytes,
                           PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  sys(SYS_close, file);
  auto *base = reinterpret_cast<void *>(address);
  reservedBytes = 0;
  error = address < 0 ? -address : reserve(base, std::min(bytes, mappedBytes));
  if (!error)
    return base;
  if (address >= 0)
    sys(SYS_munmap, base, mappedBytes);
  sys(SYS_unlink, filePath.data());
  return nullptr;
}

void *mapStandIn() {
  filePath.clear();
  reservedBytes = mappedBytes;
  return mapPages(mappedBytes);
}

void writeHeader(abi::RecordingHeader &header, uint32_t parentPid) {
  header.version = abi::RecordingVersion;
  header.usedBytes = usedBytes;
  header.pid = sys(SYS_getpid);
  header.parentPid = parentPid;
  header.startNanos = header.latestNanos = clockNanos(CLOCK_REALTIME);
  copyBytes(header.magic, abi::RecordingMagic, sizeof header.magic);
}

} // namespace

size_t largestAllowedFile() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_getrlimit, RLIMIT_FSIZE, &limit);
  return std::min<size_t>(limit.rlim_cur, mappedBytes);
}

int openRecording(const char *folder, const char *program, size_t limitBytes) {
  // Under RLIMIT_AS, most of the address space has to stay the program's.
  rlimit space{RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_getrlimit, RLIMIT_AS, &space);
  limitBytes = std::min<size_t>(limitBytes, space.rlim_cur / 16);
  mappedBytes = alignUp(std::min(limitBytes, LargestFileBytes), PageBytes);
  usedBytes = sizeof(abi::RecordingHeader);
  setMemoryLimit(limitBytes);

  int error = 0;
  void *base = nullptr;
  if (folder) {
    char *here = filePath.data();
    if (*folder != '/' && sys(SYS_getcwd, here, PATH_MAX) > 0)
      folderPath << here << "/";
    folderPath << folder;
    programName << program;
    base = mapNewFile(4 * GranuleBytes, error);
  }
  recording = static_cast<abi::RecordingHeader *>(base ? base : mapStandIn());
  if (recording) {
    recording->limitBytes = limitBytes;
    writeHeader(*recording, sys(SYS_getppid));
  }
  return error;
}

bool reopenRecording(void (*fill)(void *copy)) {
  int error = 0;
  void *copy =
      *filePath.data() ? mapNewFile(withHeadroom(usedBytes), error) : nullptr;
  if (!copy) {
    setFlags(abi::ChildLost);
    copy = mapStandIn();
    if (!copy)
      return false;
  }
  fill(copy);
  writeHeader(*static_cast<abi::RecordingHeader *>(copy), recording->pid);
  return sys(SYS_mremap, copy, mappedBytes, mappedBytes,
             MREMAP_MAYMOVE | MREMAP_FIXED, recording) >= 0;
}

void prepareForConfinement() { extendSparsely(largestAllowedFile()); }

void *reserveRecord(size_t bytes) {
  const size_t end = usedBytes + bytes;
  const size_t wanted = std::min(withHeadroom(end), mappedBytes);
  if (withHeadroom(end) > LargestFileBytes)
    setFlags(abi::LimitReached);
  if (wanted > reservedBytes && !hasFlags(abi::FileStuck)) {
    const size_t generous =
        reservedBytes + std::min(reservedBytes, LargestStepBytes);
    if (reserve(recording, std::clamp(generous, wanted, mappedBytes)) != 0 &&
        reserve(recording, wanted) != 0)
      setFlags(abi::FileStuck);
  }
  return end <= reservedBytes && charge(bytes) ? at<void>(usedBytes) : nullptr;
}

void commitRecord(size_t bytes) {
  storeRelease(usedBytes, usedBytes + bytes);
  storeRelease(recording->usedBytes, usedBytes);
}

} // namespace bough::rt
