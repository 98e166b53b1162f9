// `check` does not pass a run of which a part is missing.
//
// RUN: %scratch && export GIT_DIR=none && bough-cc -O2 %s -o app
// RUN: bough record -o whole.bough -- ./app && bough record -o killed.bough -- ./app kill
// RUN: bough check whole.bough whole.bough
// RUN: (bough check whole.bough killed.bough 2>&1 || echo "status $?") | FileCheck %s
// CHECK: error: killed.bough: some of the run's work is missing
// CHECK: status 2
// RUN: not bough baseline killed.bough -o baseline.bough
// RUN: bough history whole.bough killed.bough 2>&1 | grep 'killed.bough is left out'

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

volatile int sink;

void work(void) { sink++; }

int main(int argc, char **argv) {
  if (fork() == 0) {
    for (int i = 0; i < 1000; i++) {
      work();
      if (argc > 1 && i == 10)
        raise(SIGKILL);
    }
    exit(0);
  }
  wait(0);
}
