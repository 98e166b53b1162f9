#include "rt/RecordingFile.h"

#include "abi/Recording.h"
#include "rt/Text.h"

#include <cerrno>
#include <fcntl.h>
#include <linux/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

namespace bough::rt::file {
namespace {

constexpr int Access = O_RDWR | O_CLOEXEC;
constexpr int Protection = PROT_READ | PROT_WRITE;

Text folderPath, programName, path;
struct stat identity;
/// The last value that could be read.
size_t sizeLimit = RLIM_INFINITY;

bool pathLeadsToFile(struct stat &status) {
  return sys(SYS_newfstatat, AT_FDCWD, path.data(), &status, 0) == 0 &&
         status.st_ino == identity.st_ino && status.st_dev == identity.st_dev;
}

/// Returns what `use(descriptor)` does, or a negated error.
template <typename Use>
long withDescriptor(Use use) {
  struct stat status;
  if (!pathLeadsToFile(status))
    return -ENOENT;
  const long file = sys(SYS_openat, AT_FDCWD, path.data(), Access);
  if (file < 0)
    return file;
  const long result = use(file);
  sys(SYS_close, file);
  return result;
}

void makeFolders() {
  for (char *end = path.data() + 1; *end; ++end) {
    if (*end != '/')
      continue;
    *end = 0;
    sys(SYS_mkdirat, AT_FDCWD, path.data(), 0777);
    *end = '/';
  }
}

/// Returns a descriptor or a negated error. One process ID may run several
/// images, and several hosts may share a folder.
long createUnderFreeName() {
  bool madeFolders = false;
  for (uint64_t attempt = 0;;) {
    path.clear() << folderPath.data() << "/" << programName.data() << "."
                 << sys(SYS_getpid);
    if (attempt)
      path << "." << attempt;
    path << abi::RecordingExtension;
    const long file =
        sys(SYS_openat, AT_FDCWD, path.data(), Access | O_CREAT | O_EXCL, 0666);
    if (file == -EEXIST) {
      ++attempt;
    } else if (file == -ENOENT && !madeFolders) {
      makeFolders();
      madeFolders = true;
    } else {
      return file;
    }
  }
}

} // namespace

void setPlace(const char *folder, const char *program) {
  char *here = path.data();
  if (*folder != '/' && sys(SYS_getcwd, here, PATH_MAX) > 0)
    folderPath << here << "/";
  folderPath << folder;
  programName << program;
  path.clear();
}

int create() {
  const long file = createUnderFreeName();
  if (file < 0) {
    path.clear();
    return -file;
  }
  sys(SYS_newfstatat, AT_FDCWD, path.data(), &identity, 0);
  sys(SYS_close, file);
  return 0;
}

void remove() {
  sys(SYS_unlinkat, AT_FDCWD, path.data(), 0);
  path.clear();
}

bool exists() { return *path.data(); }

long map(size_t offset, size_t bytes, const Segment *known, void *where) {
  const long address = withDescriptor([&](long file) {
    return sys(SYS_mmap, where, bytes, Protection,
               MAP_SHARED | (where ? MAP_FIXED : 0), file, offset);
  });
  if (address >= 0 || !known)
    return address;
  // An old size of 0 asks for a second mapping of the same file.
  return sys(SYS_mremap, known->address + (offset - known->offset()), 0, bytes,
             MREMAP_MAYMOVE | (where ? MREMAP_FIXED : 0), where);
}

int reserve(size_t offset, size_t bytes, void *address) {
  if (offset + bytes > largestAllowed())
    return EFBIG;
  const long result = withDescriptor(
      [&](long file) { return sys(SYS_fallocate, file, 0, offset, bytes); });
  if (result == 0 || result == -ENOSPC || result == -EDQUOT)
    return -result;
  // This way needs neither a descriptor nor a file system with `fallocate`.
  extendSparsely(offset + bytes);
  return sys(SYS_madvise, address, bytes, MADV_POPULATE_WRITE) ? -result : 0;
}

void extendSparsely(size_t bytes) {
  struct stat status;
  if (pathLeadsToFile(status) && static_cast<size_t>(status.st_size) < bytes)
    sys(SYS_truncate, path.data(), bytes);
}

size_t largestAllowed() {
  if (rlimit limit; sys(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, &limit) == 0)
    sizeLimit = limit.rlim_cur;
  return sizeLimit;
}

bool mayGrow() {
  constexpr int SomeDescriptor = 9;
  return permits(SYS_newfstatat, AT_FDCWD, path.data(), &identity, 0) &&
         permits(SYS_openat, AT_FDCWD, path.data(), Access) &&
         permits(SYS_fallocate, SomeDescriptor, 0, 0, pageBytes()) &&
         permits(SYS_mmap, nullptr, pageBytes(), Protection, MAP_SHARED,
                 SomeDescriptor, 0);
}

} // namespace bough::rt::file
