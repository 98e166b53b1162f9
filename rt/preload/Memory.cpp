// Stands in front of whatever allocator a program has, for --with memory. It is
// a library of its own, so that a run without it pays nothing.

#include "rt/FindObject.h"
#include "rt/Hooks.h"
#include "rt/preload/HandOver.h"
#include "rt/preload/Next.h"

#include <array>
#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <utility>

/// A function whose address tells us where the C++ library is, if there is one.
[[gnu::weak]] void inCxxLibrary() BOUGH_INTERPOSES(__cxa_allocate_exception);

namespace bough::rt {
namespace {

/// Set while `operator new` runs. If that calls `malloc`, the block is counted
/// there, as the program's.
thread_local constinit bool insideNew = false;

/// The block that `operator delete` has reported, while it passes that on.
thread_local constinit const void *beingDeleted = nullptr;

constinit std::array<std::atomic<void *>, 20> nextOperators;

/// The C++ library allocates a pool for exceptions and never frees it. If it is
/// linked statically into another module, only symbols can tell that it is the
/// caller. So for a block of at least this size, the caller's address is
/// recorded and the reader decides.
constexpr size_t LeastPoolBytes = 4096;

class Library {
public:
  bool holds(const void *code) const { return code >= start && code < end; }

  void findAround(const void *address) {
    if (dl_find_object object; address && findObject(address, object))
      start = object.dlfo_map_start, end = object.dlfo_map_end;
  }

private:
  const void *start = nullptr, *end = nullptr;
};

constinit Library libc, loader, cxx;
constinit std::atomic<bool> librariesFound;

[[gnu::noinline]] void findLibraries() {
  libc.findAround(gnu_get_libc_version());
  loader.findAround(reinterpret_cast<void *>(_r_debug.r_ldbase));
  // A program that has the C++ library linked in is not that library.
  cxx.findAround(reinterpret_cast<void *>(inCxxLibrary));
  if (cxx.holds(reinterpret_cast<void *>(getauxval(AT_ENTRY))))
    cxx = {};
  librariesFound = true;
}

bool isInRuntime(const void *code) {
  if (!librariesFound.load(std::memory_order_acquire)) [[unlikely]]
    findLibraries();
  return libc.holds(code) || loader.holds(code) || cxx.holds(code);
}

[[gnu::always_inline]] inline void *noted(void *block, size_t bytes,
                                          bool isPrograms = false) {
  if (!allocated)
    return block;
  const void *caller = __builtin_return_address(0);
  if (std::exchange(insideNew, false) || handingOver || isPrograms)
    allocated(block, bytes, abi::Allocator::Program);
  else if (isInRuntime(caller))
    allocated(block, bytes, abi::Allocator::Runtime);
  else if (bytes >= LeastPoolBytes && allocatedBy)
    allocatedBy(block, bytes, caller);
  else
    allocated(block, bytes, abi::Allocator::Program);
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
  // A block of the program's stays so when libc enlarges it.
  return noted(block, bytes, held.owner && held.owner->isPrograms());
}

// An allocator may have its own `new` and `delete`. Their further arguments are
// words, which pass through whether or not they are there.
#define NEXT_OPERATOR(symbol, Type)                                            \
  reinterpret_cast<std::add_pointer_t<Type>>(                                  \
      next(std::get<__COUNTER__>(nextOperators), #symbol))
#define NEW(symbol)                                                            \
  void *wrap_##symbol(size_t, size_t, size_t) BOUGH_INTERPOSES(symbol);        \
  void *wrap_##symbol(size_t bytes, size_t second, size_t third) {             \
    const auto function =                                                      \
        NEXT_OPERATOR(symbol, void *(size_t, size_t, size_t));                 \
    insideNew = true;                                                          \
    void *block = function(bytes, second, third);                              \
    return insideNew ? noted(block, bytes) : block;                            \
  }
#define FREES(symbol)                                                          \
  void wrap_##symbol(void *, size_t, size_t) BOUGH_INTERPOSES(symbol);         \
  void wrap_##symbol(void *block, size_t second, size_t third) {               \
    if (block != std::exchange(beingDeleted, block))                           \
      release(block);                                                          \
    NEXT_OPERATOR(symbol, void(void *, size_t, size_t))(block, second, third); \
    beingDeleted = nullptr;                                                    \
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

void wrap_free(void *block) BOUGH_INTERPOSES(free);
void wrap_free(void *block) {
  if (block != std::exchange(beingDeleted, nullptr))
    release(block);
  BOUGH_NEXT(free, void(void *))(block);
}

/// In a C program the operators come from a plugin, which may go away.
int wrap_dlclose(void *handle) BOUGH_INTERPOSES(dlclose);
int wrap_dlclose(void *handle) {
  const int result = BOUGH_NEXT(dlclose, int(void *))(handle);
  for (std::atomic<void *> &known : nextOperators)
    known = nullptr;
  return result;
}

OPERATORS(_Znwm, _ZdlPv)
OPERATORS(_Znam, _ZdaPv)
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

} // namespace bough::rt
