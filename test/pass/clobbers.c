// The runtime keeps the registers of SSE, and may change any wider one.
// RUN: bough-cc -S -emit-llvm %s -o - | FileCheck %s
// CHECK: __bough_find{{.*}}~{memory}"
// RUN: bough-cc -S -emit-llvm -mavx2 %s -o - | FileCheck %s --check-prefix=AVX
// AVX: __bough_find{{.*}}~{xmm15}"
// RUN: for flag in -mavx512f -flto -flto=thin; do \
// RUN:   bough-cc -S -emit-llvm $flag %s -o - | FileCheck %s --check-prefix=WIDE || exit; done
// WIDE: __bough_find{{.*}}~{xmm31}{{.*}}~{k7}"
int f(int x) { return x + 1; }
// REQUIRES: x86_64
