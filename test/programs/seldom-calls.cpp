// Functions that call only on some paths, and so restore the context only there;
// and what is inlined after a call that does not always return.
// RUN: %exact
#include <csetjmp>
#include <cstdio>

#define OUTLINE __attribute__((noinline))

static std::jmp_buf buffer;
static volatile int sink;

static int likely(int x) { return 3 * x; }
static int unlikely(int x) { return x ^ 5; }

OUTLINE void fail(int x) {
  if (x % 4 == 0)
    throw x;
}

OUTLINE void jump(int x) {
  if (x % 4 == 1)
    std::longjmp(buffer, 1);
}

OUTLINE int twice(int x) {
  if (x % 5 == 0) {
    fail(x);
    if (x % 10 == 0)
      fail(x + 2);
  }
  return x % 3 ? likely(x) : unlikely(x);
}

OUTLINE int choose(int x) {
  switch (x % 6) {
  case 1:
  case 2:
    return likely(x);
  case 3:
    fail(1);
    [[fallthrough]];
  case 4:
    x = unlikely(x);
  }
  return likely(x);
}

OUTLINE int recover(int x) {
  if (x % 3)
    return likely(x);
  if (setjmp(buffer))
    return unlikely(x);
  jump(x);
  return likely(x);
}

int main() {
  long sum = 0;
  for (int i = 0; i < 60; ++i) {
    try {
      sum += twice(i);
    } catch (int) {
      sink = i;
    }
    sum += choose(i) + recover(i);
  }
  std::printf("%ld\n", sum);
}

// CALLS: main 1
// CALLS: main;twice 60
// CALLS: main;twice;fail 15
// CALLS: main;twice;likely 36
// CALLS: main;twice;unlikely 18
// CALLS: main;choose 60
// CALLS: main;choose;fail 10
// CALLS: main;choose;likely 60
// CALLS: main;choose;unlikely 20
// CALLS: main;recover 60
// CALLS: main;recover;jump 20
// CALLS: main;recover;likely 55
// CALLS: main;recover;unlikely 5
