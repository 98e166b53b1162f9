// With --under-creator, each OpenMP region lies under the context that began it,
// although the same workers serve them all.
// REQUIRES: openmp
// DEFINE: %{under} = %folded -m calls --under-creator --no-loops --hide omp_
// RUN: %scratch
// RUN: for flags in -O0 '-O2 --bough-mode=cost' '-O2 -flto -fuse-ld=lld' '-O2 -g' -O2; do \
// RUN:   bough-cc $flags -fopenmp %s -o prog && bough record ./prog && \
// RUN:   %{under} | FileCheck %s --match-full-lines || exit 1; done
// CHECK-DAG: main;large;kernel;cell 600
// CHECK-DAG: main;small;kernel;cell 30
// CHECK-DAG: main;nested;kernel;cell 18
// CHECK-DAG: main;tasks;cell 50
// CHECK-DAG: main;late;kernel;cell 12

// Without the option, the workers' part is a root, and there are as many threads as ran.
// RUN: %folded -m calls --no-loops | FileCheck %s --check-prefix=PLAIN --implicit-check-not=team
// PLAIN: {{^}}kernel.omp_outlined;cell {{[0-9]+$}}
// RUN: for view in threads info; do \
// RUN:   bough $view --json | grep -o '"tid": *[0-9]*' | sort | uniq -d | count 0 || exit 1; done

// RUN: bough merge early.snapshot -o early.bough
// RUN: %{under} --since early.bough profile.bough | grep ';cell ' | diff - <(echo 'main;late;kernel;cell 12')
#include <bough.h>
#include <omp.h>

long cell(long i) { return i; }

long kernel(long n) {
  long sum = 0;
#pragma omp parallel for num_threads(3) reduction(+ : sum)
  for (long i = 0; i < n; i++) sum += cell(i);
  return sum;
}

long large(void) { return kernel(300); }
long small(void) { return kernel(30); }
long late(void) { return kernel(12); }

void nested(void) {
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
  kernel(9);
}

void tasks(void) {
#pragma omp parallel num_threads(3)
#pragma omp single nowait
  for (int i = 0; i < 50; i++)
#pragma omp task
    cell(i);
}

int main(void) {
  const long sum = large() + small() + large();
  nested();
  tasks();
  bough_snapshot("early.snapshot");
  return sum + late() != 2 * 44850 + 435 + 66;
}
