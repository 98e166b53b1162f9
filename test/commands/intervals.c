// A snapshot can be subtracted from the profile that `record` stored of its
// run, and from no other. Each view then shows the interval alone.
//
// RUN: %scratch && bough-cc -O2 --bough-mode=timed %s -o timed
// RUN: bough record -o other.bough ./timed && bough record -o timed.bough ./timed
// RUN: %folded -m calls --no-loops timed.bough --since warm.snapshot | grep -x 'main;request 3'
// RUN: not bough top other.bough --since warm.snapshot 2>&1 | grep 'not snapshots of one run'
//
// The slow call lies before the interval, so it is not the interval's longest.
// RUN: bough latency --json timed.bough --since warm.snapshot | %python -c 'import json, sys; \
// RUN:   row, = (it for it in json.load(sys.stdin)["contexts"] if it["path"][-1] == "request"); \
// RUN:   assert row["calls"] == 3 and row["min"] <= row["max"] <= row["total"], row'
//
// A caller does not inherit the calls of what was cut off below it.
// RUN: bough latency --depth 1 timed.bough | FileCheck %s --check-prefix=DEPTH
// DEPTH: {{s +1 .* main$}}
//
// RUN: bough-cc -O2 --bough-mode=lines %s -o lines && bough record -o lines.bough ./lines
// RUN: bough coverage -f lcov lines.bough --since warm.snapshot | FileCheck %s --check-prefix=SINCE
// SINCE: FNDA:3,request
// SINCE: FNDA:0,unused
// SINCE-NOT: FNDA
//
// A snapshot that was pruned otherwise cannot be subtracted.
// RUN: bough prune --max-depth 1 warm.snapshot -o pruned.bough
// RUN: not bough top lines.bough --since pruned.bough 2>&1 | grep 'no counterpart'
//
// What a filter or pruning has taken away is not said never to have run.
// RUN: bough coverage -f lcov --hide request lines.bough 2> log | FileCheck %s --check-prefix=HIDDEN
// RUN: grep 'coverage leaves out 1 function and 0 lines that ran' log
// RUN: bough prune --max-depth 1 lines.bough -o small.bough
// RUN: bough coverage -f lcov small.bough | FileCheck %s --check-prefix=HIDDEN
// HIDDEN-NOT: request
// HIDDEN: FNDA:0,unused
// HIDDEN-NOT: request

#include <bough.h>
#include <unistd.h>

void tick(void) {}

__attribute__((noinline)) void request(int micros) {
  for (int i = 0; i < 50; i++)
    tick();
  usleep(micros);
}

void unused(void) {}

int main(void) {
  request(100000);
  bough_snapshot("warm.snapshot");
  for (int i = 0; i < 3; i++)
    request(100);
}
