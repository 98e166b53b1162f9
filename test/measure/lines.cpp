// Each line ran as often as llvm-cov says, at every level of optimization.
// RUN: %scratch && clang++ -fprofile-instr-generate -fcoverage-mapping %s -o covered && ./covered
// RUN: llvm-profdata merge default.profraw -o merged
// RUN: llvm-cov export --format=lcov -instr-profile=merged covered | grep ^DA: | sort > theirs
// RUN: for level in -O0 -O2; do bough-c++ $level --bough-mode=lines %s -o prog && bough record -- ./prog && \
// RUN:     bough coverage --format lcov | grep ^DA: | sort > ours$level; done
// Only it counts closing braces, and takes the end of a try to be always reached.
// RUN: grep -n '[;(]' %s | grep -v '^[0-9]*://\|catch' | sed 's/:.*/,/; s/^/DA:/' > code
// RUN: grep -Ff code theirs > expected && test "$(wc -l < expected)" -ge 28
// RUN: grep -Ff code ours-O0 | diff expected - && grep -Ff code ours-O2 | diff expected -

// RUN: bough coverage | FileCheck %s --check-prefix=COVERAGE
// COVERAGE: lines.cpp: [[@LINE+15]]-[[@LINE+16]], [[@LINE+30]]
// COVERAGE: lines.cpp:[[@LINE+14]] {{ *}}unused
// RUN: bough annotate --function classify --focus odd_ones | FileCheck %s
// CHECK: 50 [[@LINE+20]] switch (n % 3) {
// CHECK: 0 [[@LINE+26]] return -1;
// RUN: bough mix --json --show-from scale | %expect 'it["operations"]["floating"] == 100' \
// RUN:     'it["operations"]["load"] == it["operations"]["store"] == 100' 'it["operations"]["atomic"] == 1'

// RUN: bough-c++ %s -o plain && bough record -- ./plain
// RUN: for view in coverage mix; do not bough $view 2>&1 | grep 'build with --bough-mode=lines'; done
#include <stdio.h>
static volatile int sink;
static int done;
double values[100];

int unused(int n) {
  return n + 1;
}
static void fail(int n) {
  if (n == 7)
    throw n;
}
static int classify(int n) {
  switch (n % 3) {
  case 0:
    return 10;
  case 1:
    sink = 1;
  }
  if (n < 0)
    return -1;
  return n > 50 ? 1 : 2;
}
void odd_ones() {
  for (int i = 0; i < 100; i++) {
    if (i % 2 == 0)
      continue;
    sink = classify(i);
  }
}
__attribute__((noinline)) void scale(int count) {
  for (int i = 0; i < count; i++)
    values[i] *= 3;
  __atomic_fetch_add(&done, 1, __ATOMIC_RELAXED);
}
int main(int argc, char **) {
  odd_ones();
  scale(99 + argc);
  int n = 0;
  while (n < 20) {
    try {
      fail(n++);
    } catch (int) {
      sink = 0;
    }
  }
  do
    sink = classify(n);
  while (--n > 15);
}
