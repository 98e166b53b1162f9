// What all generated programs share. It includes no system header, as reading
// one would take longer than compiling the program.
#ifdef COUNT
#include "Oracle.h"
#define ENTER(name) Frame frame(name)
#define REACH Loop loop(__LINE__)
#define ITERATE iterate()
#define WITHIN(lines) within(lines)
#define SUSPEND { Away away(frame); co_await Wait<false>(); away.resumed = true; }
#else
#define ENTER(name)
#define REACH
#define ITERATE
#define WITHIN(lines)
#define SUSPEND { co_await Wait<false>(); }
#endif
#define TIMES(n, body) { REACH; for (unsigned m = n; m > 0; m--) { ITERATE; body } }
#define UNTIL(test, body) { REACH; for (;;) { ITERATE; body if (test) break; } }
#define UNLESS(test, body) { REACH; for (;;) { ITERATE; if (!(test)) break; body } }
#define JUMP_IF(test, label) asm goto("test %0, %0; jnz %l1" : : "r"(test) : "cc" : label)
#define NO_FRAME __attribute__((no_instrument_function))

extern "C" int printf(const char *, ...);
static unsigned state = 1, sum, data[64];
static int fuel = 1000;
#define NEXT (state = state * 1664525 + 1013904223, state >> 16)
static unsigned twice(unsigned x) { ENTER("twice"); return 2 * x; }
static unsigned third(unsigned x) { ENTER("third"); return x % 3 ? x : twice(x); }
void tidy() noexcept { ENTER("tidy"); sum++; }

struct Guard { ~Guard() { ENTER("Guard::~Guard"); tidy(); } };
// A destructor that only destroys its base is no frame.
struct Ward : Guard { ~Ward() {} };

// Bases belong under a constructor or destructor, but run outside its body. So
// the oracle is told of those frames by the argument that leads to the first
// base, and by the base that goes last.
#ifdef COUNT
static Frame *open[3];
static int opened;
#define OPEN(name) (open[opened++] = new Frame(name))
#define CLOSE delete open[--opened]
#define CLOSE_ALL while (opened) CLOSE
#else
#define OPEN(name) 0
#define CLOSE
#define CLOSE_ALL
#endif
struct Top {
  Top(unsigned x) { ENTER("Top::Top"); sum += x; }
  virtual ~Top() { { ENTER("Top::~Top"); tidy(); } CLOSE_ALL; }
};
#define SIDE(Side) \
  struct Side : virtual Top { \
    Side(unsigned x, bool isBase = false) : Top((OPEN(#Side "::" #Side), x)), isBase(isBase) { \
      if (isBase) OPEN(#Side "::" #Side); \
      sum += third(x); \
      CLOSE; \
    } \
    ~Side() { OPEN(#Side "::~" #Side); tidy(); if (isBase) CLOSE; } \
    bool isBase; \
  };
SIDE(Left)
SIDE(Right)
struct Both : Left, Right {
  Both(unsigned x) : Top((OPEN("Both::Both"), x)), Left(x, true), Right(x + 1, true) { CLOSE; }
  ~Both() { OPEN("Both::~Both"); }
};
struct Heir : Right {
  Heir(unsigned x) : Top((OPEN("Heir::Heir"), x)), Right(x, true) { CLOSE; }
  ~Heir() { OPEN("Heir::~Heir"); }
};
// Destroys through a thunk and the deleting destructor.
struct Owner { Top *top; NO_FRAME ~Owner() { delete top; } };

namespace std {
template <typename Result, typename...> struct coroutine_traits : Result {};
template <typename Promise = void> struct coroutine_handle {
  NO_FRAME static coroutine_handle from_address(void *) noexcept { return {}; }
};
}
template <bool Ready> struct Wait {
  NO_FRAME bool await_ready() noexcept { return Ready; }
  template <typename Handle> NO_FRAME void await_suspend(Handle) noexcept {}
  NO_FRAME void await_resume() noexcept {}
};
struct Task {
  struct promise_type {
    NO_FRAME Task get_return_object() { return {__builtin_coro_promise(this, 1, true)}; }
    NO_FRAME Wait<true> initial_suspend() { return {}; }
    NO_FRAME Wait<false> final_suspend() noexcept { return {}; }
    NO_FRAME void return_value(unsigned x) { sum += x; }
    NO_FRAME void unhandled_exception() {}
  };
  NO_FRAME void resume() { if (!__builtin_coro_done(handle)) __builtin_coro_resume(handle); }
  NO_FRAME ~Task() { __builtin_coro_destroy(handle); }
  void *handle;
};
inline void pull(Task &task) { ENTER("pull"); task.resume(); }
