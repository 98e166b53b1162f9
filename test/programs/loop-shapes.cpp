// A loop holds what is written inside it, whatever shape the control flow has.
#include <cstdio>
static volatile long total;
extern "C" {
void in() { total++; }
void out() { total++; }
int test(int i) { return i < 3; }
struct Guard { ~Guard() { in(); } };

void forever() { int i = 0; for (;;) { in(); if (++i == 4) break; } out(); }
void only_continue() { int i = 0; while (i < 9) { Guard g; if (++i < 3) continue; break; } out(); }
void returns() { for (int i = 0;; i++) if (i == 2) return in(); }
void condition() { for (int i = test(5); test(i); i++) {} out(); }
void throws() { try { for (int i = 0; i < 9; i++) if (i == 1) { in(); throw 1; } } catch (int) { out(); } }
void catches() { for (int i = 0; i < 3; i++) try { throw 1; } catch (int) { in(); } out(); }
void duff(int n) { switch (n % 2) { case 0: do { in(); case 1: in(); } while ((n -= 2) > 0); } }
void jumps_out() { for (int i = 0; i < 3; i++)
  for (int j = 0; j < 3; j++) if (i == 1) { in(); goto done; }
done: out(); }
#define EACH(i, n) out(); for (int i = 0; i < n && test(i); i++)
void half_macro() { EACH(i, 9) { in(); } }
#define ALL(n) do { int k = n; while (k > 9 || k > 0) { if (--k == 1) { in(); break; } } out(); } while (0)
void whole_macro() { ALL(4); }
void deleted() { long s = 0; for (int i = 0; i < 1000; i++) s += i; }
void cleared(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
}

int main() {
  char bytes[100];
  forever(), only_continue(), returns(), condition(), throws(), catches();
  duff(5), jumps_out(), half_macro(), whole_macro(), deleted(), cleared(bytes, total);
  std::printf("%ld\n", total);
}

// RUN: %exact -O0 -O1 -O2 -O3 -Os "-O2 -g"
// CALLS: loop@main.cpp:10 1
// CALLS: loop@main.cpp:10;in 4
// CALLS: loop@main.cpp:11 1
// CALLS: loop@main.cpp:11;in 3
// CALLS: loop@main.cpp:12 1
// CALLS: loop@main.cpp:12;in 1
// CALLS: loop@main.cpp:13 1
// CALLS: loop@main.cpp:13;test 5
// CALLS: loop@main.cpp:14 1
// CALLS: loop@main.cpp:14;in 1
// CALLS: loop@main.cpp:15 1
// CALLS: loop@main.cpp:15;in 3
// CALLS: loop@main.cpp:16 1
// CALLS: loop@main.cpp:16;in 5
// CALLS: loop@main.cpp:17 1
// CALLS: loop@main.cpp:17;loop@main.cpp:18 2
// CALLS: loop@main.cpp:17;loop@main.cpp:18;in 1
// CALLS: loop@main.cpp:21 1
// CALLS: loop@main.cpp:21;in 3
// CALLS: loop@main.cpp:21;test 4
// CALLS: loop@main.cpp:23 1
// CALLS: loop@main.cpp:23;in 1
// CALLS: loop@main.cpp:24 1
// CALLS: loop@main.cpp:25 1
// CALLS: out 8
// ITERATIONS: loop@main.cpp:10 4
// ITERATIONS: loop@main.cpp:11 3
// ITERATIONS: loop@main.cpp:12 3
// ITERATIONS: loop@main.cpp:13 3
// ITERATIONS: loop@main.cpp:14 2
// ITERATIONS: loop@main.cpp:15 3
// ITERATIONS: loop@main.cpp:16 2
// ITERATIONS: loop@main.cpp:17 2
// ITERATIONS: loop@main.cpp:17;loop@main.cpp:18 4
// ITERATIONS: loop@main.cpp:21 3
// ITERATIONS: loop@main.cpp:23 3
// ITERATIONS: loop@main.cpp:24 1000
// ITERATIONS: loop@main.cpp:25 30
