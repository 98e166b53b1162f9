// Cost goes to the inlined function, the loop and the line that cause it.
// RUN: %scratch && bough-cc --bough-mode=cost -O2 %s -o prog && bough record -o run.bough ./prog
// RUN: %folded --metric cost run.bough | FileCheck %s --match-full-lines --implicit-check-not=never
// RUN: bough top --by line --metric cost run.bough | FileCheck %s --check-prefix=LINES
// RUN: bough export --format callgrind run.bough | grep '^events:.* cost'

volatile int sink;
volatile _Atomic int shared;

static void three_stores(void) {
  // LINES-DAG: {{^ *}}3,000 {{.*}}places.c:[[#@LINE+1]]{{$}}
  sink = 1, sink = 2, sink = 3;
}

static void update(void) {
  // LINES-DAG: {{^ *}}8,000 {{.*}}places.c:[[#@LINE+1]]{{$}}
  shared++;
}

static void never(void) { sink = 4; }

int main(int argc, char **argv) {
  // CHECK-DAG: main;loop@places.c:[[#@LINE+3]] {{[0-9]+}}
  // CHECK-DAG: main;loop@places.c:[[#@LINE+2]];three_stores 3000
  // CHECK-DAG: main;loop@places.c:[[#@LINE+1]];update 8000
  for (int i = 0; i < 1000; i++) {
    three_stores();
    update();
    if (sink == 0)
      never();
  }
}
