// Allocations and what is still held are what Valgrind finds.
// RUN: %scratch && clang++ -O0 -gdwarf-4 -std=c++17 %s -o plain && bough-c++ -O0 -std=c++17 %s -o prog
// RUN: valgrind --run-libc-freeres=yes ./plain 2>&1 >/dev/null | tr -d , > valgrind
// RUN: bough record --with memory -- ./prog > /dev/null
// RUN: bough top --json -m allocations | %expect 'f"usage: {it['"'total'"']} allocs" in open("valgrind").read()'
// RUN: bough top --json -m allocated | %expect 'f"frees {it['"'total'"']} bytes" in open("valgrind").read()'
// RUN: bough leaks --json | %expect \
// RUN:     '"at exit: %%d bytes in %%d blocks" %% (it["total"], sum(r["blocks"] for r in it["leaks"])) in open("valgrind").read()' \
// RUN:     'row(it["leaks"], "through_libc")["bytes"] == 5 + 3' 'len(it["runtime"]) >= 2' \
// RUN:     'row(it["leaks"], "forgets", "loop@memory.cpp:39")["blocks"] == 10'
// RUN: %folded -m peak | grep -x 'main;briefly 1000000'
// RUN: bough top --by line --json -m allocated | %expect 'it["lines"][0]["name"].endswith("memory.cpp:42")'
// RUN: bough leaks | grep 'The C and C++ runtimes keep'

// RUN: bough record -- ./prog && not bough leaks 2>&1 | grep 'record --with memory'
// RUN: bough-c++ -std=c++17 -static %s -o static && bough record --with memory -- ./static 2>&1 | grep 'link the program dynamically'

// An allocator of the program's own, and one that is preloaded.
// RUN: bough-cc -O2 -fno-builtin %S/../programs/own-malloc.c -o own && bough record --with memory -- ./own
// RUN: %folded -m allocations | FileCheck %s
// CHECK-DAG: churn;malloc 50
// CHECK-DAG: churn;realloc 50
// CHECK-DAG: through_libc;malloc 5
// RUN: clang++ -shared -fPIC %S/Inputs/pool.cpp -o pool.so
// RUN: env LD_PRELOAD=./pool.so bough record --with memory -- ./prog
// RUN: bough leaks --json | %expect 'row(it["leaks"], "forgets", "loop@memory.cpp:39")["bytes"] == 400'
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

struct alignas(64) Wide {
  char bytes[128];
};
void *volatile kept;

void forgets() {
  for (int i = 0; i < 10; i++)
    kept = new int[10];
}
void briefly() { free(kept = malloc(1000000)); }
void through_libc() {
  char *text;
  kept = strdup("text");
  kept = asprintf(&text, "%d", 42) ? text : nullptr;
}
void every_kind() {
  void *block = realloc(calloc(3, 5), 100);
  free(block);
  if (posix_memalign(&block, 64, 256) == 0)
    kept = block;
  delete new Wide;
  std::vector<std::string> texts(5, std::string(100, 'x'));
  try {
    throw 1;
  } catch (int) {
  }
}

int main() {
  std::puts("a stream's buffer is libc's");
  forgets(), briefly(), through_libc(), every_kind();
}
