// Named regions nest with loops, and end on every way out.
#include <bough.h>
#include <cstdio>
static volatile long total;
extern "C" {
void leaf() { total++; }
void fail() { throw 1; }
void early(int leave) {
  bough_region_begin("phase");
  { volatile int scoped = 0; if (leave) { bough_region_end(); leaf(); return; } }
  leaf();
  bough_region_end();
}
void guarded() {
  BoughRegion outer("outer");
  for (int i = 0; i < 3; i++) {
    BoughRegion inner("inner");
    leaf();
    if (i == 2) fail();
  }
}
}

int main() {
  early(0), early(1);
  try { guarded(); } catch (int) { leaf(); }
  std::printf("%ld\n", total);
}

// RUN: %exact
// CALLS: early 2
// CALLS: early;phase 2
// CALLS: early;phase;leaf 1
// CALLS: early;leaf 1
// CALLS: outer 1
// CALLS: outer;loop@main.cpp:16 1
// CALLS: outer;loop@main.cpp:16;inner 3
// CALLS: outer;loop@main.cpp:16;inner;leaf 3
// CALLS: outer;loop@main.cpp:16;inner;fail 1
// CALLS: leaf 1
