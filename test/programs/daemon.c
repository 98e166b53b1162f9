// A daemon detaches, closes every descriptor, resets every signal, clears its
// environment, leaves its folder and gives up root; only then does it get to work.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include "contexts.h"

void spin(void) { for (clock_t end = clock() + 50000; clock() < end;) for (volatile int i = 0; i < 10000000;) i = i + 1; }

int serve(void) {
  close_range(0, ~0U, 0);
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  clearenv();
  if (chdir("/") || (getuid() == 0 && setuid(65534))) return 1;
  level14();
  int lowest = open("/dev/null", O_RDONLY);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
  spin();
  return lowest;
}

int main(void) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (fork() == 0) {
    setsid();
    if (fork()) _exit(0);
    exit(serve());
  }
  for (int status; wait(&status) > 0;) printf("status %d\n", status);
}

// RUN: %exact "-O0 -I%S/Inputs" "-O2 -I%S/Inputs"
// CALLS: main 1
// CALLS: main;serve 1
// CALLS: main;serve;level14 1
// CALLS: main;serve;level14;level0 16384
// TIMED: spin
// qemu's `mremap` makes no second mapping, by which the recording grows without its path.
// UNSUPPORTED: emulated
