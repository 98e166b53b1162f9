// Follows the accesses that instrumented code cannot dismiss by itself.
//
// Threads that are here at once work on different bytes, or only read, unless
// the program races. So it is enough that each changes just its own bytes'
// bits, atomically. Where accesses do race, as atomics may, they can be noted
// in another order than that in which they took effect.

#include "rt/sharing/Participant.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <sys/single_threaded.h>

// Weak, so that a static program with its own allocator does not get glibc's.
extern "C" {
[[gnu::weak]] void free(void *) noexcept;
[[gnu::weak]] void __libc_free(void *) noexcept;
[[gnu::weak]] size_t malloc_usable_size(void *) noexcept;
}

namespace bough::rt::sharing {

[[clang::preserve_most]] void read(uintptr_t address, size_t bytes,
                                   SourceLine *line, Slot *slot)
    BOUGH_EXPORT(BOUGH_SHARING_READ);
[[clang::preserve_most]] void write(uintptr_t address, size_t bytes,
                                    SourceLine *line, Slot *slot)
    BOUGH_EXPORT(BOUGH_SHARING_WRITE);
[[clang::preserve_most]] void update(uintptr_t address, size_t bytes,
                                     SourceLine *line, Slot *slot)
    BOUGH_EXPORT(BOUGH_SHARING_UPDATE);
[[clang::preserve_most]] void forget(uintptr_t address, size_t bytes)
    BOUGH_EXPORT(BOUGH_SHARING_FORGET);
[[clang::preserve_most]] void forgetBlock(void *block)
    BOUGH_EXPORT(BOUGH_SHARING_FREE);

namespace {

/// Returns the bits of `mask` that were set already.
uint64_t setBits(uint64_t &word, uint64_t mask) {
  const uint64_t before = loadAcquire(word) & mask;
  if (before != mask)
    __atomic_fetch_or(&word, mask, __ATOMIC_SEQ_CST);
  return before;
}

/// Clears the bits of `mask`, and returns whether any of them was set.
bool clearBits(uint64_t &word, uint64_t mask) {
  if (!(loadAcquire(word) & mask))
    return false;
  __atomic_fetch_and(&word, ~mask, __ATOMIC_SEQ_CST);
  return true;
}

/// Calls `visit(View &)` for each thread that may have used a cache line.
template <typename Visit>
void forEachUser(Page &page, size_t line, Visit visit) {
  const uint32_t threads = participantCount;
  for (uint64_t users = loadAcquire(page.users[line]); users;
       users &= users - 1)
    for (uint32_t thread = std::countr_zero(users); thread < threads;
         thread += 64)
      if (View *view = page.viewOf(thread))
        visit(*view);
}

/// Calls `visit(address, Span)` for each cache line of a range.
template <typename Visit>
void forEachSpan(uintptr_t address, size_t bytes, Visit visit) {
  while (bytes) {
    const Span span = Span::first(address, bytes);
    visit(address, span);
    address += span.bytes;
    bytes -= span.bytes;
  }
}

/// The part of an access that falls in one cache line.
class Access {
public:
  Access(Participant &thread, View &view, uintptr_t address, Span span,
         Origin origin)
      : thread(thread), view(view), page(*view.page),
        line(address % PageBytes / CacheLineBytes), span(span),
        mask(span.mask()), origin(origin) {
    if (!(loadAcquire(page.users[line]) & thread.bit()))
      becomeUser();
  }

  void read() {
    catchUp();
    warm(false);
  }

  void write() {
    if ((loadAcquire(view.owned[line]) & mask) != mask) {
      forEachUser(page, line, [&](View &other) {
        if (&other != &view && clearBits(other.seen[line], mask)) {
          disown(other);
          view.habits[line].exchanged = true;
        }
      });
      clearBits(page.consumed[line], mask);
      setBits(view.seen[line], mask);
      setBits(view.owned[line], mask);
    }
    std::fill_n(page.stamps + line * CacheLineBytes + span.offset, span.bytes,
                thread.stampAt(*origin.line));
    warm(true);
  }

  void update() {
    catchUp();
    write();
  }

private:
  /// Marks the bytes of the access as seen. Each run of them that the thread
  /// had not seen before is traffic from whoever wrote it.
  [[gnu::always_inline]] void catchUp() {
    uint64_t news = mask & ~setBits(view.seen[line], mask);
    const Stamp *stamps = page.stamps + line * CacheLineBytes;
    while (news) {
      Span run{static_cast<uint8_t>(std::countr_zero(news)), 1};
      const Stamp stamp = stamps[run.offset];
      const int most = std::countr_one(news >> run.offset);
      while (run.bytes < most && stamps[run.offset + run.bytes] == stamp)
        ++run.bytes;
      receive(stamp, run);
      news &= ~run.mask();
    }
  }

  /// Enters the thread among the users of the cache line. The first user is
  /// given the whole line at once, so that private data reaches the runtime
  /// only once for each line. A second thread may arrive meanwhile. Either we
  /// notice it below and take the grant back, or it finds our bits and clears
  /// those that it needs. With more than 64 threads, two may share a bit in
  /// `users`, so nobody gets a whole line.
  void becomeUser() {
    if (__atomic_fetch_or(&page.users[line], thread.bit(), __ATOMIC_SEQ_CST))
      return;
    storeRelease(view.seen[line], ~uint64_t{0});
    __atomic_store_n(&view.owned[line], ~uint64_t{0}, __ATOMIC_SEQ_CST);
    if (loadAcquire(page.users[line]) != thread.bit() ||
        participantCount > 64) {
      storeRelease<uint64_t>(view.owned[line], 0);
      storeRelease<uint64_t>(view.seen[line], 0);
    }
  }

  /// Takes the ownership of these bytes from another thread, so that its next
  /// write reaches the runtime. Taking the whole line only costs it a slow
  /// check, and a plain store can do that.
  void disown(View &other) const {
    if (loadAcquire(other.owned[line]) & mask)
      storeRelease<uint64_t>(other.owned[line], 0);
  }

  void receive(Stamp stamp, Span run) {
    if (!stamp)
      return forEachUser(page, line, [&](View &other) {
        if (&other != &view)
          disown(other);
      });
    const uint32_t writer = authors[stamp].thread;
    if (writer == thread.index)
      return;
    if (View *other = page.viewOf(writer))
      disown(*other);
    view.habits[line].exchanged = true;
    const uint64_t again = setBits(page.consumed[line], run.mask());
    if (Traffic *traffic = thread.trafficWith(stamp, origin)) {
      const uint64_t address =
          page.number * PageBytes + line * CacheLineBytes + run.offset;
      traffic->lowest = std::min(traffic->lowest, address);
      traffic->highest = std::max(traffic->highest, address);
      traffic->bytes += weigh(page, run.bytes);
      if (again != run.mask())
        traffic->firstBytes += page.weight * (run.bytes - std::popcount(again));
    }
  }

  /// Adds the access to the line's heat, and takes a sample if that wraps.
  /// Instrumented code calls the runtime when the heat is about to wrap.
  void warm(bool writes) {
    view.uniform[line] = 0;
    if (++view.heat[line] != 0)
      return;
    // A fixed period could fall in step with a loop.
    thread.random = thread.random * 1664525 + 1013904223;
    view.heat[line] = thread.random >> 28;
    sample(writes, 256 - view.heat[line]);
  }

  /// Whether `other` leaves the bytes of a habit alone.
  bool isPrivate(const Habit &habit, const View &own, const View &other) const {
    const uint64_t bytes = habit.span.mask();
    return (loadAcquire(own.seen[line]) & bytes) == bytes &&
           !(habit.writes && loadAcquire(other.seen[line]) & bytes);
  }

  /// Two threads share a line falsely if both use it much, one writes, and no
  /// data passes. That does not depend on how they happen to be scheduled.
  [[gnu::noinline]] void sample(bool writes, unsigned accesses) {
    Habit &habit = view.habits[line];
    if (habit.exchanged || __libc_single_threaded) {
      habit = {};
      return;
    }
    if (writes || !habit.writes)
      habit = {thread.stampAt(*origin.line), span, writes};

    const auto forEachRival = [&](auto visit) {
      forEachUser(page, line, [&](View &other) {
        const Habit theirs = other.habits[line];
        if (&other != &view && theirs.stamp &&
            (habit.writes || theirs.writes) && isPrivate(habit, view, other) &&
            isPrivate(theirs, other, view))
          visit(theirs.stamp);
      });
    };
    unsigned rivals = 0;
    forEachRival([&](Stamp) { ++rivals; });
    if (rivals)
      forEachRival([&](Stamp rival) {
        if (Traffic *traffic = thread.trafficWith(rival, origin))
          traffic->falseAccesses +=
              (accesses + rivals - 1) / rivals * page.weight;
      });
  }

  Participant &thread;
  View &view;
  Page &page;
  const size_t line;
  const Span span;
  const uint64_t mask;
  const Origin origin;
};

struct Range {
  uintptr_t first, last;
  uint64_t ownBit;
};

void forgetInPage(Page &page, void *argument) {
  const auto &range = *static_cast<Range *>(argument);
  const uintptr_t start = page.number * PageBytes;
  const size_t first = std::max(range.first, start) - start;
  const size_t last = std::min(range.last - start, PageBytes - 1);
  forEachSpan(first, last - first + 1, [&](size_t offset, Span span) {
    const size_t line = offset / CacheLineBytes;
    const uint64_t users = loadAcquire(page.users[line]);
    if (!users)
      return;
    std::fill_n(page.stamps + offset, span.bytes, 0);
    // Whoever comes next may then have the whole line, as its first user.
    const bool vacate = span.bytes == CacheLineBytes && users != range.ownBit;
    forEachUser(page, line, [&](View &view) {
      view.uniform[line] = 0;
      if (view.habits[line].span.mask() & span.mask())
        view.habits[line] = {};
      if (vacate)
        view.seen[line] = view.owned[line] = view.heat[line] = 0;
    });
    if (vacate)
      page.users[line] = page.consumed[line] = 0;
  });
}

void forgetRange(Participant &thread, uintptr_t address, size_t bytes) {
  // A failed allocation returns null, and a failed mapping -1.
  if (!address || address + bytes <= address)
    return;
  Range range{address, address + bytes - 1, thread.bit()};
  forEachPage(range.first / PageBytes, range.last / PageBytes, forgetInPage,
              &range);
}

[[gnu::noinline]] Participant *joinAfresh() {
  Participant *thread = join();
  // An ended thread may have had this stack, and the thread-local variables
  // above it. The main thread's lie elsewhere, and so does a fiber's stack.
  constexpr uintptr_t MostBytesAbove = 16 << 20;
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const auto top = reinterpret_cast<uintptr_t>(__builtin_thread_pointer());
  if (thread && top - here < MostBytesAbove &&
      sys(SYS_gettid) != recording->pid)
    forgetRange(*thread, here, top - here);
  return thread;
}

Participant *participant() {
  return cache != &noCache ? static_cast<Participant *>(cache) : joinAfresh();
}

/// How many of `most` words from `words` on are all ones.
size_t countFull(const uint64_t *words, size_t most) {
  size_t count = 0;
  while (count + 8 <= most &&
         std::reduce(words + count, words + count + 8, ~uint64_t{0},
                     std::bit_and()) == ~uint64_t{0})
    count += 8;
  while (count < most && words[count] == ~uint64_t{0})
    ++count;
  return count;
}

void stampLines(View &view, size_t first, size_t end, Stamp stamp) {
  // As a rule no line needs it, which this finds out without a branch for each.
  Stamp changed = 0;
  for (size_t line = first; line < end; ++line)
    changed |= (view.uniform[line] ^ stamp) | view.heat[line];
  for (size_t line = first; changed && line < end; ++line) {
    if (view.uniform[line] != stamp || view.heat[line]) {
      std::fill_n(view.page->stamps + line * CacheLineBytes, CacheLineBytes,
                  stamp);
      view.uniform[line] = stamp;
      view.heat[line] = 0;
    }
  }
}

/// Skips the start of a range as far as it tells nothing new, just as
/// instrumented code does with a short access. Returns the number of bytes
/// skipped.
template <bool Writes>
size_t dismiss(Participant &thread, View &view, size_t offset, size_t bytes,
               SourceLine &source) {
  const uint64_t *known = Writes ? view.owned : view.seen;
  const size_t line = offset / CacheLineBytes;
  if (const Span span = Span::first(offset, bytes);
      span.bytes < CacheLineBytes) {
    if (span.mask() & ~loadAcquire(known[line]) || view.heat[line] == UINT8_MAX)
      return 0;
    ++view.heat[line];
    if (Writes)
      std::fill_n(view.page->stamps + offset, span.bytes,
                  thread.stampAt(source));
    return span.bytes;
  }
  // To use all of a line is not to share it falsely, so these need no heat.
  const size_t count = countFull(
      known + line, std::min(bytes / CacheLineBytes, CacheLines - line));
  if (Writes)
    stampLines(view, line, line + count, thread.stampAt(source));
  return count * CacheLineBytes;
}

/// Follows an access of any length, one cache line at a time. `Follow` says
/// whether it reads, writes or updates.
template <void (Access::*Follow)()>
[[gnu::noinline, gnu::flatten]] void follow(uintptr_t address, size_t bytes,
                                            Origin origin) {
  constexpr bool Writes = Follow != &Access::read;
  Participant *thread = participant();
  for (size_t done; thread && bytes; address += done, bytes -= done) {
    View &view = thread->viewAt(address);
    const size_t offset = address % PageBytes;
    if (!view.page) {
      view.heat[offset / CacheLineBytes] = 0;
      done = std::min(bytes, PageBytes - offset);
      continue;
    }
    done = dismiss<Writes>(*thread, view, offset, bytes, *origin.line);
    if (!done) {
      const Span span = Span::first(offset, bytes);
      (Access(*thread, view, address, span, origin).*Follow)();
      done = span.bytes;
    }
  }
}

/// The same, for an access that instrumented code could not dismiss. As a rule
/// it lies in one cache line, of a page that the thread has in its cache.
template <void (Access::*Follow)()>
[[gnu::always_inline, gnu::flatten]] inline void
followShort(uintptr_t address, size_t bytes, Origin origin) {
  const Span span = Span::first(address, bytes);
  View *view = cachedViewAt(*cache, address);
  if (view && view->page && span.bytes == bytes)
    (Access(static_cast<Participant &>(*cache), *view, address, span, origin).*
     Follow)();
  else
    follow<Follow>(address, bytes, origin);
}

} // namespace

void read(uintptr_t address, size_t bytes, SourceLine *line, Slot *slot) {
  follow<&Access::read>(address, bytes, {line, slot});
}

void write(uintptr_t address, size_t bytes, SourceLine *line, Slot *slot) {
  follow<&Access::write>(address, bytes, {line, slot});
}

void update(uintptr_t address, size_t bytes, SourceLine *line, Slot *slot) {
  follow<&Access::update>(address, bytes, {line, slot});
}

void forget(uintptr_t address, size_t bytes) {
  if (Participant *thread = participant())
    forgetRange(*thread, address, bytes);
}

/// Forgets a block that is about to be freed. Instrumented code also forgets
/// each block that it allocates, but a library may be the next to get this one.
/// That needs the block's size, which we can ask for only if the allocator is
/// glibc's.
void forgetBlock(void *block) {
  // Hides from the optimizer that two names are compared.
  void (*volatile inUse)(void *) = free;
  if (block && __libc_free && inUse == __libc_free)
    forget(reinterpret_cast<uintptr_t>(block), malloc_usable_size(block));
}

#ifdef __x86_64__
/// `BOUGH_SHARING_CHECK` comes here, once it has saved the vector registers.
extern "C" [[clang::preserve_most, gnu::used]] void
__bough_follow_site(uintptr_t address, Slot *slot, abi::sharing::Site *site) {
  using abi::sharing::Site;
  const size_t bytes = site->kindAndBytes % (1 << Site::KindShift);
  char *field = reinterpret_cast<char *>(site) + offsetof(Site, line);
  const Origin origin{reinterpret_cast<SourceLine *>(field + site->line), slot};
  switch (site->kindAndBytes >> Site::KindShift) {
  case Site::Read:
    return followShort<&Access::read>(address, bytes, origin);
  case Site::Write:
    return followShort<&Access::write>(address, bytes, origin);
  default:
    return followShort<&Access::update>(address, bytes, origin);
  }
}
#endif

BOUGH_BIND_ON_LOAD(BOUGH_SHARING_READ);
BOUGH_BIND_ON_LOAD(BOUGH_SHARING_WRITE);
BOUGH_BIND_ON_LOAD(BOUGH_SHARING_UPDATE);
BOUGH_BIND_ON_LOAD(BOUGH_SHARING_FORGET);
BOUGH_BIND_ON_LOAD(BOUGH_SHARING_FREE);

} // namespace bough::rt::sharing
