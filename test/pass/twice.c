// Code that passes through the compiler again is not instrumented again.
// RUN: bough-cc -O2 -c -emit-llvm %s -o %t.bc
// RUN: bough-cc -O2 -S -emit-llvm %t.bc -o - | FileCheck %s
// CHECK-COUNT-1: call preserve_mostcc ptr @__bough_miss
// CHECK-NOT: call preserve_mostcc
int f(int x) { return x + 1; }
