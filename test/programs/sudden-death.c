// Children die by _exit, abort, SIGSEGV and SIGTERM; their counts and wait statuses survive.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long total;
static int *volatile nowhere;

void leaf(void) { total++; }
void work(int n) { for (int i = 0; i < n; i++) leaf(); }
void by_exit(void) { work(10); _exit(7); }
void by_abort(void) { work(20); abort(); }
void by_segv(void) { work(30); *nowhere = 1; }
void by_term(void) { work(40); kill(getpid(), SIGTERM); }

int spawn(void (*die)(void)) {
  pid_t pid = fork();
  if (pid == 0) { die(); _exit(99); }
  int status = 0;
  waitpid(pid, &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int main(void) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  int a = spawn(by_exit);
  int b = spawn(by_abort);
  int c = spawn(by_segv);
  int d = spawn(by_term);
  printf("statuses %d %d %d %d\n", a, b, c, d);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;spawn 4
// CALLS: main;spawn;by_abort 1
// CALLS: main;spawn;by_abort;work 1
// CALLS: main;spawn;by_abort;work;leaf 20
// CALLS: main;spawn;by_exit 1
// CALLS: main;spawn;by_exit;work 1
// CALLS: main;spawn;by_exit;work;leaf 10
// CALLS: main;spawn;by_segv 1
// CALLS: main;spawn;by_segv;work 1
// CALLS: main;spawn;by_segv;work;leaf 30
// CALLS: main;spawn;by_term 1
// CALLS: main;spawn;by_term;work 1
// CALLS: main;spawn;by_term;work;leaf 40
