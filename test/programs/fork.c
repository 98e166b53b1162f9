// Forked children return through the parent's frames; calls before the fork are counted once.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long total;

void leaf(void) { total++; }
void work(int n) { for (int i = 0; i < n; i++) leaf(); }
void in_child(void) { work(7); }

pid_t split(void) {
  pid_t pid = fork();
  if (pid == 0) in_child();
  return pid;
}

int main(void) {
  int sum = 0, status;
  work(100);
  for (int i = 0; i < 3; i++) {
    if (split() == 0) { work(10); return 5; }
  }
  while (wait(&status) > 0) sum += WEXITSTATUS(status);
  work(1);
  printf("total %ld children %d\n", total, sum);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;split 3
// CALLS: main;split;in_child 3
// CALLS: main;split;in_child;work 3
// CALLS: main;split;in_child;work;leaf 21
// CALLS: main;work 5
// CALLS: main;work;leaf 131
