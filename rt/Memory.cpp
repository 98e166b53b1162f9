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

Mutex slabMutex;
char *slab;
size_t slabLeft;

void *takeFromSlab(size_t bytes) {
  if (bytes > slabLeft) {
    slab = static_cast<char *>(mapPages(SlabBytes));
    slabLeft = slab ? SlabBytes : 0;
    if (!slab)
      return nullptr;
  }
  slabLeft -= bytes;
  return slab + slabLeft;
}

} // namespace

void setMemoryLimit(size_t bytes) { limitBytes = bytes; }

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
  const long address = sys(SYS_mmap, nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return address < 0 ? nullptr : reinterpret_cast<void *>(address);
}

void *allocate(size_t bytes) {
  if (!charge(bytes))
    return nullptr;
  void *memory = nullptr;
  if (bytes >= LargeBytes) {
    memory = mapPages(bytes);
  } else {
    slabMutex.lock();
    memory = takeFromSlab(alignUp(bytes, 64));
    slabMutex.unlock();
  }
  if (!memory) {
    chargedBytes -= bytes;
    setFlags(abi::LimitReached);
  }
  return memory;
}

void retire(void *memory, size_t bytes) {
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

void resetMemoryAfterFork() {
  slabMutex.reset();
  slabLeft = 0;
}

} // namespace bough::rt
