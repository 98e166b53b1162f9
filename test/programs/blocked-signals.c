// A thread that blocks all signals is sampled, and no way of waiting for them finds one.
#define _GNU_SOURCE
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

void spin(void) { for (clock_t end = clock() + 30000; clock() < end;) for (volatile int i = 0; i < 10000000;) i = i + 1; }

int main(void) {
  sigset_t all, none, pending;
  struct signalfd_siginfo info;
  struct timespec brief = {0, 2000000};
  sigfillset(&all), sigemptyset(&none);
  sigprocmask(SIG_BLOCK, &all, NULL);
  spin();
  sigpending(&pending);
  printf("pending %d\n", !sigisemptyset(&pending));
  printf("sigtimedwait %d\n", sigtimedwait(&all, NULL, &brief));
  spin();
  printf("ppoll %d\n", ppoll(NULL, 0, &brief, &none));
  spin();
  printf("signalfd %zd\n", read(signalfd(-1, &all, SFD_NONBLOCK), &info, sizeof info));
  printf("range %d %d\n", SIGRTMIN, SIGRTMAX);
}

// RUN: %exact -O0 -O2 "-O2 -static"
// CALLS: main 1
// CALLS: main;spin 3
// TIMED: spin
