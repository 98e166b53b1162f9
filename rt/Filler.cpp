#include "rt/Filler.h"

#include "rt/RecordingFile.h"

#include <algorithm>
#include <sys/mman.h>

namespace bough::rt {
namespace {

long mapPrivately(char *address, size_t bytes, long file) {
  return sys(SYS_mmap, address, bytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE |
                 (file < 0 ? MAP_ANONYMOUS : 0),
             file, 0);
}

void fill(void *memory, size_t bytes) {
  std::fill_n(static_cast<uint64_t *>(memory), bytes / 8, fillerWord());
}

} // namespace

Filler::Filler(size_t totalBytes)
    : file(sys(SYS_memfd_create, "bough", MFD_CLOEXEC)) {
  static uint64_t page[LargestPageBytes / 8];
  fill(page, pageBytes());
  // Writing a page and making a mapping take about as long, so the least work
  // is as many of one as of the other.
  const size_t mostBytes = std::min(totalBytes, file::largestAllowed());
  while (file >= 0 && fileBytes + pageBytes() <= mostBytes &&
         fileBytes / pageBytes() * fileBytes < totalBytes &&
         sys(SYS_write, file, page, pageBytes()) ==
             static_cast<long>(pageBytes()))
    fileBytes += pageBytes();
}

Filler::~Filler() {
  if (file >= 0)
    sys(SYS_close, file);
}

bool Filler::cover(char *address, size_t bytes) const {
  while (fileBytes && bytes) {
    const size_t part = std::min(bytes, fileBytes);
    if (mapPrivately(address, part, file) < 0)
      break;
    address += part, bytes -= part;
  }
  if (bytes && mapPrivately(address, bytes, -1) < 0)
    return false;
  fill(address, bytes);
  return true;
}

bool isUntouched(const void *filler, size_t bytes) {
  uint64_t difference = 0;
  for (const uint64_t word :
       std::span(static_cast<const uint64_t *>(filler), bytes / 8))
    difference |= word ^ fillerWord();
  return !difference;
}

} // namespace bough::rt
