#include "rt/Memory.h"

#include "rt/Recording.h"
#include "rt/System.h"

#include <sys/mman.h>

namespace bough::rt {
namespace {

/// Small pieces share mappings of this size, as a process may only have so
/// many.
constexpr size_t SlabBytes = 256 << 10;
constexpr size_t LargeBytes = SlabBytes / 8;

size_t limitBytes;
std::atomic<size_t> chargedBytes;

constexpr size_t LineBytes = 64;

struct alignas(LineBytes) Slab {
  size_t bytes;
  std::atomic<size_t> takenBytes;
};

std::atomic<Slab *> slab;

constexpr int Protection = PROT_READ | PROT_WRITE;
constexpr int MapFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

bool addSlab(size_t bytes) {
  void *memory = mapPages(bytes);
  if (memory)
    slab = new (memory) Slab{bytes, sizeof(Slab)};
  return memory;
}

void *takeFromSlab(size_t bytes) {
  Slab *from = slab;
  if (!from || bytes > from->bytes)
    return nullptr;
  const size_t offset = from->takenBytes.fetch_add(alignUp(bytes, LineBytes));
  // An oversized slab was set aside because a seccomp filter forbids mapping
  // any more. So its last quarter is kept for collapsed contexts, as that of
  // the memory limit is.
  if (from->bytes > SlabBytes && offset + bytes > from->bytes / 4 * 3)
    setFlags(abi::LimitReached);
  return offset + bytes <= from->bytes ? at<void>(offset, from) : nullptr;
}

} // namespace

void setMemoryLimit(size_t bytes) {
  limitBytes = bytes;
  chargedBytes = 0;
}

size_t chargedSoFar() { return chargedBytes; }

bool charge(size_t bytes) {
  const size_t total = chargedBytes += bytes;
  if (total > limitBytes / 4 * 3)
    setFlags(abi::LimitReached);
  if (total <= limitBytes)
    return true;
  chargedBytes -= bytes;
  return false;
}

void *mapPages(size_t bytes) {
  const long address =
      sys(SYS_mmap, nullptr, bytes, Protection, MapFlags, -1, 0);
  return address < 0 ? nullptr : reinterpret_cast<void *>(address);
}

bool wipeInChildren(void *pages, size_t bytes) {
  // Some releases of qemu accept any advice, and follow hardly any.
  constexpr int Nonsense = -1;
  return sys(SYS_madvise, pages, bytes, MADV_WIPEONFORK) == 0 &&
         sys(SYS_madvise, pages, bytes, Nonsense) != 0;
}

bool mayMapPages() {
  return permits(SYS_mmap, nullptr, SlabBytes, Protection, MapFlags, -1, 0);
}

void allocateAhead(size_t bytes) { addSlab(SlabBytes + bytes); }

void *allocate(size_t bytes) {
  if (!charge(bytes))
    return nullptr;
  void *memory = bytes >= LargeBytes ? mapPages(bytes) : nullptr;
  while (!memory && !(memory = takeFromSlab(bytes)) && bytes < LargeBytes &&
         addSlab(SlabBytes)) {
  }
  if (!memory) {
    chargedBytes -= bytes;
    setFlags(abi::LimitReached);
  }
  return memory;
}

void populate(void *memory, size_t bytes) {
  if (bytes >= LargeBytes)
    sys(SYS_madvise, memory, bytes, MADV_POPULATE_WRITE);
}

void retire(void *memory, size_t bytes) {
  // A piece from a slab shares its last page with others.
  bytes &= ~(pageBytes() - 1);
  if (bytes >= LargeBytes &&
      sys(SYS_madvise, memory, bytes, MADV_DONTNEED) == 0)
    chargedBytes -= bytes;
}

void *Arena::take(size_t bytes) {
  constexpr size_t RefillBytes = 1024;
  if (bytes > left) {
    next = static_cast<char *>(allocate(RefillBytes));
    left = next ? RefillBytes : 0;
    if (!next)
      return nullptr;
  }
  left -= bytes;
  return next + left;
}

} // namespace bough::rt
