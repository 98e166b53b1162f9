// The emergency pool of a C++ library that is linked in is no leak, but a block of its size is.
// RUN: %scratch && for strip in "" -s; do \
// RUN:   bough-c++ -O2 -static-libstdc++ $strip %s -o prog && bough record --with memory -- ./prog && \
// RUN:   bough leaks --json | %expect '[(r["path"][0], r["bytes"]) for r in it["leaks"]] == [("main", 2 * 72704)]' \
// RUN:     'it["total"] == 2 * 72704' 'any(r["bytes"] >= 72704 for r in it["runtime"])' \
// RUN:   || exit; done

// A C program loads a plugin with such a library, and unloads it.
// RUN: bough-c++ -O2 -static-libstdc++ -shared -fPIC -Dmain=work %s -o plugin.so
// RUN: bough-cc -O2 %S/Inputs/host.c -o host && bough record --with memory -- ./host
// RUN: bough leaks --json | %expect 'sum(r["bytes"] for r in it["leaks"]) == 2 * 2 * 72704'
#include <cstdlib>
#include <vector>

void *volatile kept;

extern "C" int main() {
  try {
    return std::vector<int>(3).at(std::rand() + 3);
  } catch (...) {
  }
  kept = std::malloc(72704);
  kept = new char[72704];
  return 0;
}
