// A program that could tell whether its operators run keeps the optimizer's choice.
// RUN: bough-c++ -O2 -S -emit-llvm %s -o - | FileCheck %s
extern "C" void *malloc(unsigned long);
long allocations;
void *operator new(unsigned long bytes) { return ++allocations, malloc(bytes); }

// CHECK-LABEL: define {{.*}} @unused(
// CHECK-NOT:   @allocations
// CHECK-NOT:   @_Znwm
// CHECK:       {{^}}}
extern "C" void unused() { delete new int; }
