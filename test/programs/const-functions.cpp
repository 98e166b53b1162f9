// Calls that the optimizer would merge, drop or run at compile time still count.
#include <cstdio>
extern "C" {
__attribute__((const)) int square(int x);
__attribute__((pure)) int peek(const int *p);
int seven() { return 7; }
int from_lambda() { return 1; }
}
struct Constant { int value; Constant() : value(seven()) {} } constant;
auto lambda = [] { return from_lambda(); };

int main(int argc, char **) {
  int sum = constant.value + lambda();
  for (int i = 0; i < 10; i++) sum += square(argc) + square(argc) + peek(&argc);
  (void)square(3);
  std::printf("%d\n", sum);
}

// RUN: %exact -O0 -O2 "-O2 -flto -fuse-ld=lld" "-O2 -flto -ffat-lto-objects -fuse-ld=lld"
// BUILD: $CXX $FLAGS main.cpp other.cpp -o prog
// CALLS: main 1
// CALLS: main;square 21
// CALLS: main;peek 10
// CALLS: main;$_0::operator() 1
// CALLS: main;$_0::operator();from_lambda 1
// CALLS: seven 1

//--- other.cpp
extern "C" __attribute__((const)) int square(int x) { return x * x; }
extern "C" __attribute__((pure)) int peek(const int *p) { return *p; }
