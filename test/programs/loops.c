// Loops count their entries and the times their body starts, per context, however they are optimized.
#include <stdio.h>

static volatile long total;
static int data[1000];

void leaf(void) { total++; }

void triangle(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) leaf();
}

void vectorized(int n) {
  for (int i = 0; i < n; i++) data[i] += i;
}

void at_least_once(int n) {
  do total++;
  while (--n > 0);
}

void stops_early(void) {
  for (int i = 1; i <= 100; i++)
    if (i == 5) break;
}

int main(void) {
  triangle(10);
  for (int i = 0; i < 3; i++) vectorized(1000);
  vectorized(0);
  at_least_once(7);
  stops_early();
  printf("total %ld data %d\n", total, data[999]);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;at_least_once 1
// CALLS: main;at_least_once;loop@main.c:19 1
// CALLS: main;loop@main.c:30 1
// CALLS: main;loop@main.c:30;vectorized 3
// CALLS: main;loop@main.c:30;vectorized;loop@main.c:15 3
// CALLS: main;stops_early 1
// CALLS: main;stops_early;loop@main.c:24 1
// CALLS: main;triangle 1
// CALLS: main;triangle;loop@main.c:10 1
// CALLS: main;triangle;loop@main.c:10;loop@main.c:11 10
// CALLS: main;triangle;loop@main.c:10;loop@main.c:11;leaf 45
// CALLS: main;vectorized 1
// CALLS: main;vectorized;loop@main.c:15 1
// ITERATIONS: main;at_least_once;loop@main.c:19 7
// ITERATIONS: main;loop@main.c:30 3
// ITERATIONS: main;loop@main.c:30;vectorized;loop@main.c:15 3000
// ITERATIONS: main;stops_early;loop@main.c:24 5
// ITERATIONS: main;triangle;loop@main.c:10 10
// ITERATIONS: main;triangle;loop@main.c:10;loop@main.c:11 45
