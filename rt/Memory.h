// The memory limit, and the runtime's private memory. The limit covers that and
// the recording together.

#ifndef BOUGH_RT_MEMORY_H
#define BOUGH_RT_MEMORY_H

#include <cstddef>
#include <new>

namespace bough::rt {

/// Starts counting from nothing.
void setMemoryLimit(size_t bytes);

/// Counts `bytes` against the limit; false if they do not fit. The last quarter
/// is kept for collapsed contexts: reaching it sets `LimitReached`.
bool charge(size_t bytes);

size_t chargedSoFar();

/// Returns zeroed memory, or null. Small pieces are never given back. It takes
/// no lock, so a signal handler may interrupt it.
void *allocate(size_t bytes);

/// Faults in all the pages of a large piece at once. Otherwise each page that
/// is read before it is written would fault twice.
void populate(void *memory, size_t bytes);

/// Gives the pages of a large piece back. They stay readable, as zeros.
void retire(void *memory, size_t bytes);

/// Asks for pages to be zeroed in every forked child; false if they may not be.
bool wipeInChildren(void *pages, size_t bytes);

/// Maps zeroed private pages outside the limit; null on failure.
void *mapPages(size_t bytes);

/// Whether the program's seccomp filters allow that.
bool mayMapPages();
/// Lets `allocate` hand out `bytes` without any system call.
void allocateAhead(size_t bytes);

/// Hands out small objects to one thread without locking.
class Arena {
public:
  template <typename T>
  T *create() {
    void *memory = take(sizeof(T));
    return memory ? new (memory) T : nullptr;
  }

private:
  void *take(size_t bytes);

  char *next = nullptr;
  size_t left = 0;
};

} // namespace bough::rt

#endif
