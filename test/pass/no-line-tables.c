// RUN: clang -O2 -fpass-plugin=%plugin -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s
// CHECK: warning: bough: {{.*}}no-line-tables.c is not measured: it has no line tables; add -gline-tables-only
// RUN: not grep __bough %t.ll

// RUN: bough-cc --target=aarch64-linux-gnu -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: is not measured: the target is not Linux on x86-64
// RUN: not grep -E '__bough|cyg_profile' %t.ll
int main(void) { return 0; }
