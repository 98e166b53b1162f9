// Replaced operators count even where the optimizer has no use for the memory.
#include <cstdlib>
#include <new>

void *operator new(std::size_t bytes) {
  if (void *block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}
void operator delete(void *block) noexcept { std::free(block); }

void unused() { delete new int; }
int main() { for (int i = 0; i < 10; i++) unused(); }

// RUN: %exact "-O0 -fno-sized-deallocation" "-O2 -fno-sized-deallocation"
// CALLS: unused 10
// CALLS: unused;operator new 10
// CALLS: unused;operator delete 10
