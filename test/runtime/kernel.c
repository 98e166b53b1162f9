// The kernel's time stands under the system call or the page fault that caused it.
// RUN: %scratch && bough-cc -O2 %s -o prog
// RUN: bough record -o usual.bough ./prog && bough record --rate 100 -o slow.bough ./prog
// RUN: %folded -m cpu --no-loops usual.bough | FileCheck %s
// RUN: %folded -m cpu --no-loops slow.bough | FileCheck %s
// CHECK-DAG: main;reads;read;[kernel] {{[0-9]+$}}
// CHECK-DAG: main;touches;[kernel] {{[0-9]+$}}
// CHECK-DAG: main;computes {{[0-9]+$}}

// RUN: bough info slow.bough | FileCheck %s --check-prefix=INFO
// INFO: sampling {{ *}}100 Hz
// INFO: cpu {{ *[0-9.]+ .?s}} user, {{[0-9.]+ .?s}} system
// RUN: bough threads --json usual.bough | %python -c 'import json, sys; \
// RUN:   [row] = json.load(sys.stdin)["threads"]; \
// RUN:   assert row["user"] > 0 < row["system"] == row["cpu"] - row["user"]'

// It stays system time when its frame is gone, and a fault shows on its line.
// RUN: bough prune --max-depth 1 usual.bough -o pruned.bough
// RUN: diff <(bough info usual.bough | grep system$) <(bough info pruned.bough | grep system$)
// RUN: bough annotate --function touches usual.bough | FileCheck %s --check-prefix=FAULT
// FAULT:      {{[0-9]+}} for (int at
// FAULT-NEXT: → [kernel]: {{[0-9.]+ .?s}} in all
// RUN: bough top --by line usual.bough | not grep -F '[[kernel' && bough top --by file usual.bough | grep -F '[libc.so.6]'
#include <fcntl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static char buffer[4 << 20];
static volatile unsigned cell;

void reads(int file) { cell += read(file, buffer, sizeof buffer); }
void touches(void) {
  enum { Bytes = 16 << 20 };
  char *pages = mmap(NULL, Bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int at = 0; at < Bytes; at += 4096) ((volatile char *)pages)[at] = 1;
  munmap(pages, Bytes);
}
void computes(void) { for (unsigned i = 0; i < 10000000; i++) cell += i; }

#define REPEAT for (clock_t end = clock() + 200000; clock() < end;)
int main(void) {
  const int file = open("/dev/urandom", O_RDONLY);
  REPEAT reads(file);
  REPEAT touches();
  REPEAT computes();
}
