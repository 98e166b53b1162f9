// A child's recording is as large as what the child does, whatever its parent has done.
// RUN: %scratch && bough-cc -O2 -I%S/../programs/Inputs %s -o prog
// RUN: env BOUGH_OUTPUT=out ./prog > child
// RUN: test "$(cat out/* | wc -c)" -gt 4000000 && test "$(wc -c < out/prog.$(cat child).boughrec)" -le 262144
// RUN: %folded -m calls out/prog.$(cat child).boughrec | FileCheck %s
// CHECK-DAG: {{^}}main;level1;left1;level0 1
// CHECK-DAG: {{^}}main;level1;right1;level0 1
// RUN: %folded -m calls out/prog.$(cat child).boughrec | not grep level2
#include "contexts.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  level14();
  const int child = fork();
  if (child)
    return printf("%d\n", child) < 0 || wait(NULL) < 0;
  level1();
}
