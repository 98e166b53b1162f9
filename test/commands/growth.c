// RUN: %scratch && bough-cc -O2 %s -o app
// RUN: for n in 64 128 256 512; do bough record --param n=$n -o $n.bough ./app $n; done
// RUN: bough growth --param n *.bough | FileCheck %s
// RUN: bough growth . --json | %python -m json.tool | grep '"growth": "constant"'
// RUN: not bough growth --param n 64.bough 128.bough 2>&1 | grep 'three sizes or more'
// RUN: not bough growth --param m *.bough 2>&1 | grep '128.bough: the run has no parameter m'
#include <stdlib.h>

static volatile int sink;

static void triples(int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < i; ++j)
      for (int k = 0; k < j; ++k)
        ++sink;
}

static void mergeSort(int n) {
  if (n < 2)
    return;
  mergeSort(n / 2);
  mergeSort(n - n / 2);
  for (int i = 0; i < n; ++i)
    ++sink;
}

static void halve(int n) {
  for (; n > 0; n /= 2)
    ++sink;
}

static int subsets(int n) { return n == 0 ? 1 : subsets(n - 1) + subsets(n - 1); }

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  triples(n);
  mergeSort(n);
  halve(n);
  sink = subsets(n / 32);
}

// CHECK:      growth fit metric n=64 n=512 context
// CHECK-NEXT: exponential {{[.0-9]+}} calls 7 131,071 main > subsets
// CHECK-NEXT: n^3 1.000 iterations {{.*}} > loop@growth.c:14
// CHECK-NEXT: n^2 1.000 iterations {{.*}} > loop@growth.c:13
// CHECK-NEXT: n log n 1.000 iterations 384 4,608 main > mergeSort > loop@growth.c:23
// CHECK-NEXT: n 1.000 calls 127 1,023 main > mergeSort
// CHECK-NEXT: n 1.000 iterations 64 512 main > triples > loop@growth.c:12
// CHECK-NEXT: log n 1.000 iterations 7 10 main > halve > loop@growth.c:28
