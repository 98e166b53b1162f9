// Only code that is sure to go into an executable gets a context ID of its own.

// RUN: bough-cc -S -emit-llvm %s -o - -fPIE | FileCheck %s --check-prefix=OWN
// RUN: bough-cc -S -emit-llvm %s -o - -fno-pic | FileCheck %s --check-prefix=OWN
// OWN: @__bough_current = weak dso_local thread_local(localexec) global ptr @__bough_root_slot

// RUN: bough-cc -S -emit-llvm %s -o - | FileCheck %s
// RUN: bough-cc -S -emit-llvm %s -o - -fPIE -fPIC | FileCheck %s
// CHECK: @__bough_current = external thread_local(initialexec)

// RUN: %scratch && bough-cc -c %s -o plain.o && bough-cc -shared plain.o -o plain.so

// One that then hides it keeps its counts.
// RUN: echo '{ local: *; };' > hide && bough-cc -fPIE -c %s -o own.o
// RUN: bough-cc own.o -Wl,--version-script=hide -o prog
// RUN: env BOUGH_OUTPUT=out ./prog
// RUN: %folded -m calls out | grep -x 'main;work 1'

static int work(void) { return 0; }
int main(void) { return work(); }
// REQUIRES: x86_64
