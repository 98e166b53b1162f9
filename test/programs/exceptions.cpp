// Exceptions across frames, a rethrow, destructors run by unwinding, and a throw through qsort.
#include <cstdio>
#include <cstdlib>

static long total;

extern "C" void release() { total++; }
struct Guard { ~Guard() { release(); } };

extern "C" {
void note() { total++; }
void after() { total++; }
void thrower(int i) { if (i % 2) throw i; }
void plain(int i) { thrower(i); }
void guarded(int i) { Guard guard; plain(i); }

void relay(int i) {
  try { guarded(i); } catch (int) { note(); throw; }
}

void catcher(int i) {
  try { relay(i); } catch (int) { note(); }
  after();
}

int compare(const void *, const void *) { thrower(1); return 0; }
void sorter() {
  int pair[2] = {2, 1};
  std::qsort(pair, 2, sizeof pair[0], compare);
}
}

int main() {
  for (int i = 0; i < 10; i++) catcher(i);
  for (int i = 0; i < 3; i++) {
    try { sorter(); } catch (int) { note(); }
  }
  after();
  std::printf("total %ld\n", total);
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;after 1
// CALLS: main;catcher 10
// CALLS: main;catcher;after 10
// CALLS: main;catcher;note 5
// CALLS: main;catcher;relay 10
// CALLS: main;catcher;relay;guarded 10
// CALLS: main;catcher;relay;guarded;plain 10
// CALLS: main;catcher;relay;guarded;plain;thrower 10
// CALLS: main;catcher;relay;guarded;release 10
// CALLS: main;catcher;relay;note 5
// CALLS: main;note 3
// CALLS: main;sorter 3
// CALLS: main;sorter;compare 3
// CALLS: main;sorter;compare;thrower 3
