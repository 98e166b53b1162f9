// Known sleeps give lower bounds; a loaded machine may make any call longer.
// RUN: %scratch && bough-cc -O2 --bough-mode=timed %s -o prog
// RUN: bough record --with trace -- ./prog
// RUN: bough latency --json | %expect \
// RUN:     'row(it["contexts"], "often", "loop@timed.c:42", "nap")["calls"] == 20' \
// RUN:     '2e6 <= (r := row(it["contexts"], "loop@timed.c:42", "nap"))["min"] <= r["p50"] < r["p99"] <= r["max"] >= 50e6' \
// RUN:     'row(it["contexts"], "work", "phase")["min"] >= 30e6' \
// RUN:     'row(it["contexts"], "work", "often")["total"] >= 88e6'

// Self times add up to the time of main, as the process's own clock saw it.
// RUN: bough record -- ./prog > elapsed
// RUN: bough top --json | %expect 'it["metric"] == "wall"' \
// RUN:     '0.8 < next(f["inclusive"] for f in it["functions"] if f["name"] == "work") / int(open("elapsed").read()) <= 1.01'
// RUN: bough info | grep 'distortion .* of the CPU time, and .* of memory'

// RUN: bough record --with trace -- ./prog && bough export --format chrome | %expect \
// RUN:     'sum(e["name"] == "nap" for e in it["traceEvents"]) == 21' \
// RUN:     '[e["name"] for e in it["traceEvents"] if e["ph"] == "X"][:4] == ["main", "work", "often", "nap"]'
// RUN: env BOUGH_TRACE_EVENTS=16 bough record --with trace -- ./prog
// RUN: bough export --format chrome 2> warning | %expect 'sum(e["name"] == "nap" for e in it["traceEvents"]) == 6'
// RUN: grep 'keeps its newest 16 events and has dropped 34' warning

// RUN: bough-cc -O2 %s -o plain && bough record --with trace -- ./plain 2>&1 | grep -e --bough-mode=timed
// RUN: not bough latency 2>&1 | grep 'to measure it, build with --bough-mode=timed'
// RUN: not bough export --format chrome 2>&1 | grep 'holds no trace'
#include <bough.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

NOINLINE void nap(int milliseconds) { usleep(milliseconds * 1000); }

NOINLINE void often(void) {
  // One call in twenty is slow.
  for (int i = 0; i < 20; i++)
    nap(i == 7 ? 50 : 2);
}

NOINLINE void work(void) {
  often();
  bough_region_begin("phase");
  nap(30);
  bough_region_end();
}

int main(void) {
  long start = now();
  work();
  printf("%ld\n", now() - start);
}
