// A -static, -flto build with cross-unit inlining and a C++ inline function defined in both units.
#include <cstdio>
#include "shared.h"

long total;

int main() {
  for (int i = 0; i < 4; i++) common();
  for (int i = 0; i < 6; i++) other();
  std::printf("total %ld\n", total);
}

// RUN: %exact
// BUILD: $CXX $FLAGS -flto -c main.cpp -o main.o
// BUILD: $CXX $FLAGS -flto -c other.cpp -o other.o
// BUILD: $CXX $FLAGS -flto -fuse-ld=lld -static main.o other.o -o prog
// CALLS: main 1
// CALLS: main;common 4
// CALLS: main;common;leaf 4
// CALLS: main;other 6
// CALLS: main;other;common 12
// CALLS: main;other;common;leaf 12

//--- other.cpp
// The second unit, holding the leaf and its own copy of common.
#include "shared.h"

void leaf() { total++; }
void other() { common(); common(); }

//--- shared.h
// Declarations and the inline function common to both units.
extern "C" {
extern long total;
void leaf();
void other();
inline void common() { leaf(); }
}
