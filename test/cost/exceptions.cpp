// What an exception skips costs nothing, and the compiler says nothing twice.
// RUN: %scratch && bough-c++ --bough-mode=cost -O2 -Wframe-larger-than=500 %s -o prog 2>&1 \
// RUN:   | grep -c 'warning: stack frame size' | grep -x 1
// RUN: bough record -o run.bough ./prog
// RUN: %folded --metric cost run.bough | FileCheck %s --match-full-lines

volatile int sink;

struct Guard {
  ~Guard() { sink = 0; }
};

[[gnu::noinline]] void fail(int round) {
  if (round % 10 != 0)
    throw round;
}

static void survive() { sink = 1, sink = 2; }
static void recover() { sink = 3; }

[[gnu::noinline]] void attempt(int round) {
  Guard guard;
  fail(round);
  survive();
}

int main() {
  [[maybe_unused]] volatile char large[1000];
  large[sink] = 0;
  for (int round = 0; round < 100; round++) {
    try {
      attempt(round);
    } catch (int) {
      recover();
    }
  }
}

// CHECK-DAG: main;loop{{[^;]*}};attempt;fail {{109[0-9][0-9][0-9][0-9]|108[0-9][0-9][0-9][0-9]}}
// CHECK-DAG: main;loop{{[^;]*}};attempt;survive 20
// CHECK-DAG: main;loop{{[^;]*}};recover 90
