// Stands in front of whatever allocator a program has, for --with memory. It is
// a library of its own, so that a run without it pays nothing.

#include "rt/Hooks.h"
#include "rt/preload/Next.h"

#include <cstdarg>
#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <utility>

/// Is in the C++ library, if there is one.
[[gnu::weak]] void inCxxLibrary() BOUGH_INTERPOSES(__cxa_allocate_exception);

namespace bough::rt {
namespace {

/// Set while `operator new` runs. If that calls `malloc`, the block is counted
/// there, as the program's.
thread_local constinit bool insideNew = false;

/// Set while a function of libc runs whose result the program has to free.
thread_local constinit bool handingOver = false;

class Library {
public:
  bool holds(const void *code) const { return code >= start && code < end; }

  void findAround(const void *address) {
    if (dl_find_object object;
        address && _dl_find_object(const_cast<void *>(address), &object) == 0)
      start = object.dlfo_map_start, end = object.dlfo_map_end;
  }

private:
  const void *start = nullptr, *end = nullptr;
};

abi::Allocator allocatorAt(const void *caller) {
  static constinit Library libc, loader, cxx;
  static constinit std::atomic<bool> found;
  if (!found.load(std::memory_order_acquire)) [[unlikely]] {
    libc.findAround(gnu_get_libc_version());
    loader.findAround(reinterpret_cast<void *>(getauxval(AT_BASE)));
    // A program that has the C++ library linked in is not that library.
    cxx.findAround(reinterpret_cast<void *>(inCxxLibrary));
    if (cxx.holds(reinterpret_cast<void *>(getauxval(AT_ENTRY))))
      cxx = {};
    found = true;
  }
  if (std::exchange(insideNew, false) || handingOver)
    return abi::Allocator::Program;
  return libc.holds(caller) || loader.holds(caller) || cxx.holds(caller)
             ? abi::Allocator::Runtime
             : abi::Allocator::Program;
}

/// `dlsym` frees the last `dlerror`, so this cannot wait for the first `free`.
auto *nextFree() { return BOUGH_NEXT(free, void(void *)); }

[[gnu::always_inline]] inline void *noted(void *block, size_t bytes) {
  nextFree();
  if (allocated)
    allocated(block, bytes, allocatorAt(__builtin_return_address(0)));
  return block;
}

HeldBlock release(void *block) {
  return freeing ? freeing(block) : HeldBlock{};
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define ALLOCATES(symbol, parameters, arguments, bytes)                        \
  void *wrap_##symbol parameters BOUGH_INTERPOSES(symbol);                     \
  void *wrap_##symbol parameters {                                             \
    return noted(BOUGH_NEXT(symbol, void *parameters) arguments, bytes);       \
  }

ALLOCATES(malloc, (size_t bytes), (bytes), bytes)
ALLOCATES(valloc, (size_t bytes), (bytes), bytes)
ALLOCATES(pvalloc, (size_t bytes), (bytes), bytes)
ALLOCATES(calloc, (size_t count, size_t bytes), (count, bytes), count *bytes)
ALLOCATES(memalign, (size_t align, size_t bytes), (align, bytes), bytes)
ALLOCATES(aligned_alloc, (size_t align, size_t bytes), (align, bytes), bytes)

int wrap_posix_memalign(void **block, size_t align, size_t bytes)
    BOUGH_INTERPOSES(posix_memalign);
int wrap_posix_memalign(void **block, size_t align, size_t bytes) {
  const int error = BOUGH_NEXT(posix_memalign, int(void **, size_t, size_t))(
      block, align, bytes);
  if (!error)
    noted(*block, bytes);
  return error;
}

void *wrap_realloc(void *old, size_t bytes) BOUGH_INTERPOSES(realloc);
void *wrap_realloc(void *old, size_t bytes) {
  const HeldBlock held = release(old);
  void *block = BOUGH_NEXT(realloc, void *(void *, size_t))(old, bytes);
  if (!block && bytes && keep)
    keep(old, held);
  return noted(block, bytes);
}

// An allocator may have its own `new` and `delete`. Their further arguments are
// words, which pass through whether or not they are there.
#define NEW(symbol)                                                            \
  void *wrap_##symbol(size_t, size_t, size_t) BOUGH_INTERPOSES(symbol);        \
  void *wrap_##symbol(size_t bytes, size_t second, size_t third) {             \
    const auto function = BOUGH_NEXT(symbol, void *(size_t, size_t, size_t));  \
    insideNew = true;                                                          \
    void *block = function(bytes, second, third);                              \
    return insideNew ? noted(block, bytes) : block;                            \
  }
#define FREES(symbol)                                                          \
  void wrap_##symbol(void *, size_t, size_t) BOUGH_INTERPOSES(symbol);         \
  void wrap_##symbol(void *block, size_t second, size_t third) {               \
    release(block);                                                            \
    BOUGH_NEXT(symbol, void(void *, size_t, size_t))(block, second, third);    \
  }
#define OPERATORS(create, destroy)                                             \
  NEW(create)                                                                  \
  NEW(create##RKSt9nothrow_t)                                                  \
  NEW(create##St11align_val_t)                                                 \
  NEW(create##St11align_val_tRKSt9nothrow_t)                                   \
  FREES(destroy)                                                               \
  FREES(destroy##m)                                                            \
  FREES(destroy##RKSt9nothrow_t)                                               \
  FREES(destroy##St11align_val_t)                                              \
  FREES(destroy##mSt11align_val_t)                                             \
  FREES(destroy##St11align_val_tRKSt9nothrow_t)

#define HANDS_OVER(symbol)                                                     \
  long wrap_##symbol(long, long, long, long) BOUGH_INTERPOSES(symbol);         \
  long wrap_##symbol(long a, long b, long c, long d) {                         \
    const auto function = BOUGH_NEXT(symbol, long(long, long, long, long));    \
    const bool before = std::exchange(handingOver, true);                      \
    const long result = function(a, b, c, d);                                  \
    handingOver = before;                                                      \
    return result;                                                             \
  }

// clang-format off
HANDS_OVER(strdup) HANDS_OVER(strndup) HANDS_OVER(wcsdup) HANDS_OVER(reallocarray)
HANDS_OVER(vasprintf) HANDS_OVER(__vasprintf_chk) HANDS_OVER(getcwd)
HANDS_OVER(fopen) HANDS_OVER(fopen64) HANDS_OVER(fdopen) HANDS_OVER(open_memstream)
HANDS_OVER(opendir) HANDS_OVER(scandir) HANDS_OVER(regcomp) HANDS_OVER(tsearch)
    // clang-format on

    int wrap_asprintf(char **text, const char *format, ...)
        BOUGH_INTERPOSES(asprintf);
int wrap_asprintf(char **text, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const long length = wrap_vasprintf((long)text, (long)format, (long)values, 0);
  va_end(values);
  return length;
}

void wrap_free(void *block) BOUGH_INTERPOSES(free);
void wrap_free(void *block) {
  release(block);
  nextFree()(block);
}

OPERATORS(_Znwm, _ZdlPv)
OPERATORS(_Znam, _ZdaPv)
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace bough::rt
