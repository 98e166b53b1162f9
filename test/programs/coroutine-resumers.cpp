// Both sides of a branch end by resuming or destroying a coroutine, from different contexts.
#include <coroutine>

static volatile long total;
void leaf() { total = total + 1; }
struct Guard { ~Guard() { leaf(); } };

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this).address()}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  void *frame;
};
Task steps() { for (Guard guard;;) co_await std::suspend_always(); }

static void pull(void *frame) { __builtin_coro_resume(frame); }
static void drop(void *frame) { __builtin_coro_destroy(frame); }
[[gnu::noinline]] void advance(void *frame, bool direct) {
  if (direct) total = 1, __builtin_coro_resume(frame); else leaf(), pull(frame);
}
[[gnu::noinline]] void finish(void *frame, bool direct) {
  if (direct) total = 1, __builtin_coro_destroy(frame); else leaf(), drop(frame);
}

int main() {
  for (int i = 0; i < 3; i++) {
    void *frame = steps().frame;
    advance(frame, i), finish(frame, i);
  }
}

// RUN: %exact
// BUILD: $CXX $FLAGS -std=c++20 main.cpp -o prog
// CALLS: steps 3
// CALLS: advance 3
// CALLS: advance;steps 2
// CALLS: advance;pull 1
// CALLS: advance;pull;steps 1
// CALLS: finish 3
// CALLS: finish;steps;Guard::~Guard 2
// CALLS: finish;drop 1
// CALLS: finish;drop;steps;Guard::~Guard 1
