// RUN: clang -O2 -fpass-plugin=%plugin -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s
// CHECK: warning: bough: {{.*}}no-line-tables.c is not measured: it has no line tables; add -gline-tables-only
// RUN: not grep __bough %t.ll

int main(void) { return 0; }
