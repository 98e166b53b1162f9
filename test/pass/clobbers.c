// The runtime may change any vector register that the code could be using.
// RUN: bough-cc -S -emit-llvm %s -o - | FileCheck %s
// CHECK: __bough_find{{.*}}~{xmm15}"
// RUN: for flag in -mavx512f -flto -flto=thin; do \
// RUN:   bough-cc -S -emit-llvm $flag %s -o - | FileCheck %s --check-prefix=WIDE || exit; done
// WIDE: __bough_find{{.*}}~{xmm31}{{.*}}~{k7}"
int f(int x) { return x + 1; }
