// exit() deep in the stack: atexit handlers run under the context that called it.
#include <stdio.h>
#include <stdlib.h>

static volatile long total;

void leaf(void) { total++; }
void farewell(void) { leaf(); printf("total %ld\n", total); }
void quit(void) { exit(3); }
void step(int i) { leaf(); if (i == 6) quit(); }
void run(void) { for (int i = 0; i < 100; i++) step(i); }

int main(void) {
  atexit(farewell);
  run();
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;run 1
// CALLS: main;run;step 7
// CALLS: main;run;step;leaf 7
// CALLS: main;run;step;quit 1
// CALLS: main;run;step;quit;farewell 1
// CALLS: main;run;step;quit;farewell;leaf 1
