// Recursion 50,000 deep on the default 8 MiB stack: frames may grow to about 160 bytes.
#include <stdio.h>

static volatile long total;

void bottom(void) { total++; }
void on_return(void) { total++; }
void after(void) { total++; }

void descend(int n) {
  if (n == 1) bottom();
  else descend(n - 1);
  on_return();
}

int main(void) {
  descend(50000);
  after();
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;after 1
// CALLS: main;descend 50000
// CALLS: main;descend;bottom 1
// CALLS: main;descend;on_return 50000
