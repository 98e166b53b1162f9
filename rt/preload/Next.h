#ifndef BOUGH_RT_PRELOAD_NEXT_H
#define BOUGH_RT_PRELOAD_NEXT_H

#include <atomic>
#include <cerrno>
#include <dlfcn.h>
#include <initializer_list>

/// Gives a function the name of the one that it stands in front of.
#define BOUGH_INTERPOSES(symbol)                                               \
  __asm__(#symbol) __attribute__((visibility("default")))

/// The definition of `symbol` that the program would have had.
#define BOUGH_NEXT(symbol, Type)                                               \
  ([] {                                                                        \
    static constinit std::atomic<void *> known;                                \
    return reinterpret_cast<std::add_pointer_t<Type>>(                         \
        ::bough::rt::next(known, #symbol));                                    \
  }())

namespace bough::rt {

inline void *next(std::atomic<void *> &known, const char *symbol) {
  void *function = known.load(std::memory_order_relaxed);
  if (!function) [[unlikely]] {
    const int error = errno;
    // Before glibc 2.36, `dlsym` finds the obsolete condition variables.
    if (__builtin_strncmp(symbol, "pthread_cond_", 13) == 0)
      function = dlvsym(RTLD_NEXT, symbol, "GLIBC_2.3.2");
    if (!function)
      function = dlsym(RTLD_NEXT, symbol);
    // A C program has loaded a C++ plugin, whose library only the plugin can
    // see.
    for (const char *library : {"libstdc++.so.6", "libc++abi.so.1"})
      if (void *handle =
              function ? nullptr : dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
        function = dlsym(handle, symbol);
    known = function;
    errno = error;
  }
  return function;
}

} // namespace bough::rt

#endif
