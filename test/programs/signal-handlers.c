// Nested raise() handlers, one of them on a sigaltstack that lies above the interrupted frames.
#include <signal.h>
#include <stdio.h>

static volatile long total;

void leaf(void) { total++; }
void on_usr2(int sig) { (void)sig; leaf(); }
void on_usr1(int sig) { (void)sig; raise(SIGUSR2); leaf(); }
void send_one(void) { raise(SIGUSR1); leaf(); }
void send_two(void) { raise(SIGUSR2); leaf(); }

int main(void) {
  char alternate[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_usr1, .sa_flags = SA_ONSTACK}, NULL);
  sigaction(SIGUSR2, &(struct sigaction){.sa_handler = on_usr2}, NULL);
  for (int i = 0; i < 3; i++) send_one();
  for (int i = 0; i < 5; i++) send_two();
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  printf("total %ld\n", total);
  return 0;
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;send_one 3
// CALLS: main;send_one;leaf 3
// CALLS: main;send_one;on_usr1 3
// CALLS: main;send_one;on_usr1;leaf 3
// CALLS: main;send_one;on_usr1;on_usr2 3
// CALLS: main;send_one;on_usr1;on_usr2;leaf 3
// CALLS: main;send_two 5
// CALLS: main;send_two;leaf 5
// CALLS: main;send_two;on_usr2 5
// CALLS: main;send_two;on_usr2;leaf 5
