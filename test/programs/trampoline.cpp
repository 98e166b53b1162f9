// One dispatcher entered twice on a stack is not recursion: `outer` stays a caller of `inner`.
#include <cstdio>
#include <functional>

static long total;

extern "C" {
void dispatch(const std::function<void()> &task) { task(); }
void inner() { total++; }
void outer() {
  for (int i = 0; i < 4; i++) dispatch(inner);
}
}

int main() {
  for (int i = 0; i < 3; i++) dispatch(outer);
  dispatch(inner);
  std::printf("total %ld\n", total);
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;dispatch 4
// CALLS: main;dispatch;inner 1
// CALLS: main;dispatch;outer 3
// CALLS: main;dispatch;outer;dispatch 12
// CALLS: main;dispatch;outer;dispatch;inner 12
