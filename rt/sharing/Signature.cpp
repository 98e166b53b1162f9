#include "rt/sharing/Signature.h"

#include "rt/Memory.h"
#include "rt/Recording.h"
#include "rt/Settings.h"

#include <algorithm>
#include <bit>
#include <sys/mman.h>

namespace bough::rt::sharing {

abi::sharing::SignatureRecord *summary;

namespace {

constexpr size_t DefaultBytes = size_t{184} << 20;
/// `Page::views` holds distances in 8-byte words, as signed 32-bit numbers.
constexpr size_t MostBytes = size_t{16} << 30;

// The shares of the memory, in percent. Pages leave room for the views of
// threads that come to them later, and views leave room for those threads.
constexpr size_t ExactPagesShare = 60, SampledPagesShare = 12;
constexpr size_t PagesAndViewsShare = 92;
/// Sampled pages come in this many equal groups, each four times as sparse.
constexpr size_t SamplingLevels = 8;

char *memory;
size_t memoryBytes;
std::atomic<size_t> takenBytes, pageCount;
size_t exactPages, pagesPerLevel;

Page **directory; ///< Open addressing, and never half full.
size_t directoryMask;

void *take(size_t bytes, size_t share) {
  bytes = alignUp(bytes, CacheLineBytes);
  size_t start = takenBytes;
  do {
    if (!memory || start + bytes > memoryBytes / 100 * share)
      return nullptr;
  } while (!takenBytes.compare_exchange_weak(start, start + bytes));
  return memory + start;
}

/// Neighbouring pages have to be sampled independently.
uint64_t hash(uint64_t number) {
  number = (number ^ number >> 30) * 0xbf58476d1ce4e5b9;
  number = (number ^ number >> 27) * 0x94d049bb133111eb;
  return number ^ number >> 31;
}

/// The entry that holds the page, or the empty one where it belongs.
Page *&entryFor(uintptr_t number) {
  for (size_t index = hash(number);; ++index) {
    Page *&entry = directory[index & directoryMask];
    if (const Page *page = loadAcquire(entry); !page || page->number == number)
      return entry;
  }
}

Page *findPage(uintptr_t number) {
  Page *page = loadAcquire(entryFor(number));
  // Another page may have taken the entry since it was found empty.
  return page && page->number == number ? page : nullptr;
}

/// Adds a page, or returns null if it is to be left out. Once the room for
/// exact pages is used up, only one new page in `weight` is admitted, chosen by
/// its hash. The weight only grows, so a page that was refused once stays
/// refused, and one that is admitted has been followed from its first access.
Page *admit(uintptr_t number) {
  const size_t count = pageCount;
  const size_t level =
      count < exactPages ? 0 : 1 + (count - exactPages) / pagesPerLevel;
  const uint64_t weight = uint64_t{1} << 2 * level;
  if (level > SamplingLevels || (hash(number) >> 32) % weight != 0) {
    if (!loadAcquire(summary->sampling))
      storeRelease<uint64_t>(summary->sampling, 1);
    return nullptr;
  }
  auto *page = static_cast<Page *>(take(sizeof(Page), PagesAndViewsShare));
  if (!page) {
    __atomic_fetch_add(&summary->viewsLeftOut, 1, __ATOMIC_RELAXED);
    return nullptr;
  }
  ++pageCount;
  page->number = number;
  page->weight = weight;
  for (;;) {
    Page *rival = nullptr;
    if (__atomic_compare_exchange_n(&entryFor(number), &rival, page, false,
                                    __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      return page;
    if (rival->number == number)
      return rival;
  }
}

} // namespace

bool openSignature() {
  if (summary)
    return true;
  if (!memoryBytes) {
    memoryBytes =
        std::min(readSize("BOUGH_SHARING_MEMORY=", DefaultBytes), MostBytes);
    memory = static_cast<char *>(mapPages(memoryBytes));
    if (memory)
      for (const int advice : {MADV_WIPEONFORK, MADV_HUGEPAGE})
        sys(SYS_madvise, memory, memoryBytes, advice);
    else
      warn("sharing is not measured: ", "there is no room for the signature ",
           "memory; BOUGH_SHARING_MEMORY sets its size");
  }
  const size_t mostPages = memoryBytes / sizeof(Page);
  exactPages = mostPages * ExactPagesShare / 100;
  pagesPerLevel = mostPages * SampledPagesShare / 100 / SamplingLevels;
  directoryMask = std::bit_ceil(2 * mostPages) - 1;
  takenBytes = pageCount = 0;
  directory = static_cast<Page **>(
      takeThreadRoom((directoryMask + 1) * sizeof(void *)));
  summary = append<abi::sharing::SignatureRecord>(
      0, [](auto &record) { record.memoryBytes = memoryBytes; });
  return summary;
}

void closeSignature() { summary = nullptr; }

void *takeThreadRoom(size_t bytes) { return take(bytes, 100); }

View *findOrAddView(uintptr_t number, uint32_t thread) {
  Page *page = findPage(number);
  if (!page)
    page = admit(number);
  if (!page)
    return nullptr;
  if (page->views[thread])
    return page->viewOf(thread);

  auto *view = static_cast<View *>(take(sizeof(View), PagesAndViewsShare));
  __atomic_fetch_add(view ? &summary->views : &summary->viewsLeftOut, 1,
                     __ATOMIC_RELAXED);
  uint32_t words = Page::NoRoom;
  if (view) {
    const auto distance =
        reinterpret_cast<char *>(view) - reinterpret_cast<char *>(page);
    view->page = page;
    view->stampsDistance = int64_t{offsetof(Page, stamps)} - distance;
    words = distance / 8;
  }
  storeRelease(page->views[thread], words);
  return view;
}

void forEachPage(uintptr_t first, uintptr_t last, void (*visit)(Page &, void *),
                 void *argument) {
  // A program may map terabytes that it never touches.
  const bool scan = last - first > directoryMask;
  for (size_t step = 0; step <= (scan ? directoryMask : last - first); ++step) {
    Page *page = scan ? loadAcquire(directory[step]) : findPage(first + step);
    if (page && page->number >= first && page->number <= last)
      visit(*page, argument);
  }
}

/// This is Horvitz and Thompson's estimator. A page of weight w with x bytes of
/// traffic adds w(w - 1)x² to its variance.
uint64_t weigh(Page &page, uint64_t bytes) {
  if (page.weight == 1)
    return bytes;
  const double before =
      __atomic_fetch_add(&page.sampledBytes, bytes, __ATOMIC_RELAXED);
  const double weight = page.weight;
  std::atomic_ref(summary->variance)
      .fetch_add(weight * (weight - 1) * bytes * (2 * before + bytes),
                 std::memory_order_relaxed);
  return bytes * page.weight;
}

} // namespace bough::rt::sharing
