// The program owns SIGPROF and ITIMER_PROF, and nanosleep and poll never see EINTR.
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

static volatile sig_atomic_t ticks;

void on_prof(int sig) { (void)sig; ticks++; }

// The timer is one-shot, so its signal always lands inside this function.
void spin(void) {
  int before = ticks;
  struct itimerval once = {.it_value = {0, 2000}};
  setitimer(ITIMER_PROF, &once, NULL);
  while (ticks == before) {}
}

int nap(void) { return nanosleep(&(struct timespec){0, 15000000}, NULL) != 0; }
int wait_poll(void) { return poll(NULL, 0, 15) != 0; }

int main(void) {
  struct sigaction action = {.sa_handler = on_prof}, old;
  struct itimerval timer;
  getitimer(ITIMER_PROF, &timer);
  sigaction(SIGPROF, &action, &old);
  int untouched = old.sa_handler == SIG_DFL && !timer.it_value.tv_sec && !timer.it_value.tv_usec;
  int interrupted = 0;
  for (int i = 0; i < 4; i++) {
    spin();
    interrupted += nap();
    interrupted += wait_poll();
  }
  printf("ticks %d interrupted %d untouched %d\n", ticks, interrupted, untouched);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;nap 4
// CALLS: main;spin 4
// CALLS: main;spin;on_prof 4
// CALLS: main;wait_poll 4
