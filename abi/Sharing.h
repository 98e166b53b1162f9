// What the pass, the runtime and the reader agree on in the sharing mode.
//
// The mode finds the data that one thread writes and another reads. For that it
// keeps a *stamp* for each byte, which names the thread and the source line
// that last wrote it. Each thread also has a *view* of each page that it uses,
// which says for each byte whether the thread has seen the current value, and
// whether it is the only one that has. To find false sharing, a view counts the
// accesses to each cache line. That count is the line's *heat*, and the runtime
// takes a sample each time it would wrap.
//
// Most accesses tell nothing new: a thread reads what it has read before, or
// writes what no other has read. Instrumented code finds that out by itself,
// and calls the runtime only where this says `slow`:
//
//   entry = cache->pages[address / PageBytes % CachedPages];
//   if (entry.lastByte != (address | PageBytes - 1))  slow;
//   if (!all bits of the access in entry.view->seen)  slow;   (owned, to write)
//   to write: if (!(stamp = cache->stamps[line.id]))  slow;
//             set the stamps of the access to `stamp`;
//   if (entry.view->heat[cache line] + n > 255)       slow;   else add n
//
// One check may add the heat of n accesses that lie close together, whose own
// checks then add none. A write that adds no heat has to clear `uniform` for
// its cache line instead.

#ifndef BOUGH_ABI_SHARING_H
#define BOUGH_ABI_SHARING_H

#include "abi/Recording.h"

/// `Cache *`, thread-local and never null.
#define BOUGH_SHARING_CACHE "__bough_sharing_cache_v1"
/// `void(address, size_t bytes, SourceLine *, Slot *)`, `preserve_most`.
#define BOUGH_SHARING_READ "__bough_sharing_read"
#define BOUGH_SHARING_WRITE "__bough_sharing_write"
#define BOUGH_SHARING_UPDATE "__bough_sharing_update"
/// Stands for those three on x86-64. It takes the address in r10 and the slot
/// in r11, and a `Site` follows the call. It keeps all other general and SSE
/// registers, and the stack need not be aligned.
#define BOUGH_SHARING_CHECK "__bough_sharing_check"
/// The same, but keeps the registers of AVX.
#define BOUGH_SHARING_CHECK_AVX "__bough_sharing_check_avx"
/// `void(address, size_t bytes)`, `preserve_most`: the lifetime of an object
/// begins or ends there, so earlier writes to those bytes no longer count.
#define BOUGH_SHARING_FORGET "__bough_sharing_forget"
/// `void(address)`, `preserve_most`: this block is about to be passed to
/// `free`.
#define BOUGH_SHARING_FREE "__bough_sharing_free"

namespace bough::abi::sharing {

/// The unit in which memory is followed, whatever the kernel's pages are.
constexpr size_t PageBytes = 4096;
constexpr size_t CacheLineBytes = 64;
constexpr size_t CacheLines = PageBytes / CacheLineBytes;
constexpr size_t CachedPages = 8192;
constexpr size_t MaxSourceLines = 1 << 15;
constexpr size_t MaxThreads = 256;
/// Longer accesses always call the runtime.
constexpr size_t LargestInlineAccess = 56;

/// The hardest floating-point work in a loop, or in a function outside its
/// loops.
enum class Arithmetic : uint16_t {
  None,
  Products,
  Nonlinear, ///< Quotients, roots or exponentials.
};

/// A line of the source that accesses memory. Its module holds it.
struct SourceLine {
  uint16_t id; ///< Below `MaxSourceLines`; 0 until the runtime has met it.
  Arithmetic arithmetic;
  uint32_t line;
  const char *file;
};

/// Names a thread and the source line at which it wrote; 0 names none.
using Stamp = uint16_t;

/// One thread's view of one page. Each bitmap has a bit for each byte, and ends
/// in a word of zeros, which fails an access that runs into the next page.
struct View {
  uint64_t seen[CacheLines + 1];  ///< The thread has the current value.
  uint64_t owned[CacheLines + 1]; ///< No other thread has.
  int64_t stampsDistance;   ///< From here to the page's stamp for each byte.
  uint8_t heat[CacheLines]; ///< Counts accesses, to sample some of them.
  /// The stamp that this thread gave all of a line at once. It still holds
  /// while the thread owns the line and its heat is 0.
  Stamp uniform[CacheLines];
};

struct CachedPage {
  uintptr_t lastByte;
  View *view;
};

/// What a thread can look up without the runtime.
struct Cache {
  CachedPage pages[CachedPages];
  Stamp stamps[MaxSourceLines];
  /// Always 0x0001000100010001. Multiplying a stamp by it gives four copies of
  /// the stamp, and assembly can do so without a register for the constant.
  uint64_t spreadsStamp;
};

/// The constant arguments of a call to `BOUGH_SHARING_CHECK`, which finds them
/// at its return address. They are encoded as a `nopl`, so execution can simply
/// continue through them.
struct [[gnu::packed]] Site {
  enum Kind : unsigned { Read, Write, Update };
  static constexpr unsigned KindShift = 6;

  uint8_t opcode[3];
  uint8_t kindAndBytes;
  int32_t line; ///< The distance from this field to a `SourceLine`.
};

/// Followed by the file's name, ended by a NUL.
struct SourceLineRecord {
  static constexpr RecordKind Kind{32};
  Record record;
  uint16_t id;
  Arithmetic arithmetic;
  uint32_t line;
};

/// The traffic between two threads: one, in one context and at one source line,
/// has read what the other wrote at another line, or has shared a cache line
/// with it falsely. An unknown source line is 0.
struct Traffic {
  uint32_t slot;
  uint32_t otherThread; ///< The offset of its record; 0 in an unused entry.
  uint16_t line, otherLine;
  uint32_t setup; ///< Not 0 if it was written while there was only one thread.
  uint64_t bytes; ///< Read here, and written there.
  uint64_t firstBytes;    ///< Those of `bytes` that no thread had read before.
  uint64_t falseAccesses; ///< To other bytes of a cache line than the other's.
  uint64_t lowest, highest; ///< The addresses at which those reads began.
};

/// Followed by `Traffic`s.
struct TrafficRecord {
  static constexpr RecordKind Kind{33};
  Record record;
  uint32_t thread;
  uint32_t reserved;
};

/// How well the signature memory has coped. All zeros in a forked child's copy
/// of its parent's.
struct SignatureRecord {
  static constexpr RecordKind Kind{34};
  Record record;
  uint64_t memoryBytes;
  uint64_t threadsLeftOut;
  uint64_t sampling;            ///< Not 0 once a page has been left out.
  uint64_t views, viewsLeftOut; ///< Of pages that were not left out.
  uint64_t trafficLost;         ///< Not 0 if the recording had no room for it.
  double variance;              ///< Of the sum of all `bytes`, from sampling.
};

// Objects from release 0.1 rely on the fields up to these.
static_assert(offsetof(View, heat) == 1048 &&
              offsetof(Cache, stamps) == 131072);
static_assert(sizeof(Site) == 8);
static_assert(sizeof(SourceLine) == 16 && sizeof(CachedPage) == 16);
static_assert(sizeof(SourceLineRecord) == 16 && sizeof(Traffic) == 56);
static_assert(sizeof(TrafficRecord) == 16 && sizeof(SignatureRecord) == 64);

} // namespace bough::abi::sharing

#endif
