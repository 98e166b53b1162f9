// How a preloaded library stands in front of a function, and finds the
// definition that it has displaced.

#ifndef BOUGH_RT_PRELOAD_NEXT_H
#define BOUGH_RT_PRELOAD_NEXT_H

#include "rt/Symbols.h"

#include <atomic>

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

/// Stands in front of `symbol` with the statements that follow, in which `call`
/// is the program's call.
#define BOUGH_WRAP(symbol, ...)                                                \
  Function wrap_##symbol BOUGH_INTERPOSES(symbol);                             \
  long wrap_##symbol(void *a, void *b, void *c, void *d, void *e, void *f) {   \
    const Call call{BOUGH_NEXT(symbol, Function), {a, b, c, d, e, f}};         \
    __VA_ARGS__;                                                               \
  }

namespace bough::rt {

/// Most functions of libc take and return words, so one signature passes any of
/// them through.
using Function = long(void *, void *, void *, void *, void *, void *);

struct Call {
  Function *function;
  void *arguments[6];

  long operator()() const {
    const auto &[a, b, c, d, e, f] = arguments;
    return function(a, b, c, d, e, f);
  }
};

/// Finds the next definition of `symbol` after this library's, and caches it in
/// `known`. The loader lists modules in the order in which it searches them.
/// Those that only a plugin can see come last, so we also find `operator new`
/// when a C program loads a plugin in C++.
[[gnu::noinline, gnu::cold]] inline void *findNext(std::atomic<void *> &known,
                                                   const char *symbol) {
  void *function = nullptr;
  for (const link_map *module = moduleAround(&known)->l_next;
       module && !function; module = module->l_next)
    function = SymbolTable(*module).find(symbol);
  known.store(function, std::memory_order_relaxed);
  return function;
}

inline void *next(std::atomic<void *> &known, const char *symbol) {
  void *function = known.load(std::memory_order_relaxed);
  return function ? function : findNext(known, symbol);
}

} // namespace bough::rt

#endif
