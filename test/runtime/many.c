// Threads that come and go take bounded room, and each child has its own recording.
// RUN: %scratch && bough-cc -O2 %s -o prog
// RUN: env BOUGH_OUTPUT=threads ./prog 20000 0 && test "$(cat threads/* | wc -c)" -le 2097152
// RUN: %folded -m calls threads | FileCheck %s
// CHECK-DAG: first;leaf 10000
// CHECK-DAG: second;leaf 10000
// RUN: env BOUGH_OUTPUT=forks ./prog 0 100 && ls forks | count 101
// RUN: %folded -m calls forks | grep ';leaf 100$'
// RUN: rm -r forks
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) void leaf(void) { __asm__ volatile(""); }
void *first(void *unused) {
  leaf();
  return NULL;
}
void *second(void *unused) {
  leaf();
  return NULL;
}

int main(int argc, char **argv) {
  for (int i = atoi(argv[1]); i > 0; i--) {
    pthread_t thread;
    pthread_create(&thread, NULL, i % 2 ? first : second, NULL);
    pthread_join(thread, NULL);
  }
  for (int i = atoi(argv[2]); i > 0; i--) {
    if (fork() == 0)
      leaf(), _exit(0);
    wait(NULL);
  }
}
