// A test runner that was not built with Bough catches, and calls the next test.
#include <cstdio>
extern "C" {
void run_all(void (**tests)());
__attribute__((noinline)) void fail() { throw 1; }
void first() { fail(); }
void second() { try { fail(); } catch (char) {} }
void third() { std::puts("third"); }
}

int main() {
  void (*tests[])() = {first, second, third, first, third, nullptr};
  run_all(tests);
}

// RUN: %exact
// BUILD: $PLAIN -O2 -c runner.cpp
// BUILD: $CXX $FLAGS main.cpp runner.o -o prog
// CALLS: main 1
// CALLS: main;first 2
// CALLS: main;first;fail 2
// CALLS: main;second 1
// CALLS: main;second;fail 1
// CALLS: main;third 2

//--- runner.cpp
extern "C" void run_all(void (**tests)()) {
  for (; *tests; ++tests)
    try { (*tests)(); } catch (int) {}
}
