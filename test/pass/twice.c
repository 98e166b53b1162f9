// Code that passes through the compiler again is not instrumented again.
// RUN: bough-cc -O2 -c -emit-llvm %s -o %t.bc
// RUN: bough-cc -O2 -S -emit-llvm %t.bc -o - | FileCheck %s
// CHECK-COUNT-1: asm {{.*}}__bough_find
// CHECK-NOT: __bough_find
int f(int x) { return x + 1; }
// REQUIRES: x86_64
