// A C++20 generator resumed from two contexts; only the contexts of the code around it are checked.
#include <coroutine>
#include <cstdio>
#include <exception>

struct Generator {
  struct promise_type {
    int value = 0;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int v) { value = v; return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  std::coroutine_handle<promise_type> handle;
};

static long total;
static int square(int x) { return x * x; }
static Generator squares(int n) { for (int i = 1; i <= n; i++) co_yield square(i); }

extern "C" {
void leaf() { total++; }
void create(Generator *g) { *g = squares(6); leaf(); }

void pull(Generator *g) {
  total += g->handle.promise().value;
  g->handle.resume();
  leaf();
}

void from_left(Generator *g) { pull(g); leaf(); }
void from_right(Generator *g) { pull(g); pull(g); leaf(); }
void dispose(Generator *g) { g->handle.destroy(); leaf(); }
}

int main() {
  Generator g;
  create(&g);
  for (int i = 0; i < 2; i++) { from_left(&g); from_right(&g); }
  dispose(&g);
  leaf();
  std::printf("total %ld\n", total);
}

// RUN: %exact
// BUILD: $CXX $FLAGS -std=c++20 main.cpp -o prog
// CALLS: main 1
// CALLS: main;create 1
// CALLS: main;create;leaf 1
// CALLS: main;dispose 1
// CALLS: main;dispose;leaf 1
// CALLS: main;from_left 2
// CALLS: main;from_left;leaf 2
// CALLS: main;from_left;pull 2
// CALLS: main;from_left;pull;leaf 2
// CALLS: main;from_right 2
// CALLS: main;from_right;leaf 2
// CALLS: main;from_right;pull 4
// CALLS: main;from_right;pull;leaf 4
// CALLS: main;leaf 1
