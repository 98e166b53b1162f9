// ThinLTO inlines across units, and the linker folds functions with the same code.
#include <cstdio>
extern "C" {
int left(int), right(int), across(int);
}
int main(int argc, char **) {
  int sum = 0;
  for (int i = 0; i < 6; i++) sum += i % 3 ? left(argc) : right(argc) + across(i);
  std::printf("%d\n", sum);
}

// RUN: %exact -O0 -O2
// BUILD: $CXX $FLAGS -flto=thin -ffunction-sections -fdata-sections -c main.cpp other.cpp
// BUILD: $CXX $FLAGS -flto=thin -fuse-ld=lld -Wl,--icf=all,--gc-sections main.o other.o -o prog
// CALLS: main 1
// CALLS: main;left 4
// CALLS: main;right 2
// CALLS: main;across 2
// CALLS: main;across;left 2

//--- other.cpp
extern "C" {
__attribute__((noinline)) int left(int x) { return x * 3 + 1; }
__attribute__((noinline)) int right(int x) { return x * 3 + 1; }
int across(int x) { return left(x) + 1; }
}
