// RUN: bough-cc -Rpass-missed=bough -c %s -o /dev/null 2>&1 | FileCheck %s
// CHECK: remarks.c:[[@LINE+1]]:{{.*}} not measured: it is naked
__attribute__((naked)) void bare(void) { __asm__("ret"); }
// CHECK: remarks.c:[[@LINE+1]]:{{.*}} not measured: it is no_instrument_function
__attribute__((no_instrument_function)) void hidden(void) {}
