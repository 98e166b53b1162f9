// An allocator whose `new[]` does not go through malloc.
#include <cstddef>
alignas(16) static char pool[1 << 20];
static std::size_t used;
void *operator new[](std::size_t bytes) { return pool + (used += (bytes + 15) / 16 * 16) - bytes; }
void operator delete[](void *) noexcept {}
