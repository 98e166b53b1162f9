// Pauses hold for inlined code, loops, other threads and children, and they nest.
#include <bough.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile long total;
static void leaf(void) { total++; }
void *worker(void *unused) { leaf(); return NULL; }
void in_thread(void) { pthread_t t; pthread_create(&t, NULL, worker, NULL); pthread_join(t, NULL); }

int main(void) {
  for (int i = 0; i < 3; i++) {
    leaf();
    bough_pause();
    bough_pause();
    for (int j = 0; j < 10; j++) leaf();
    bough_resume();
    in_thread();
    bough_resume();
  }
  in_thread();
  bough_pause();
  if (fork() == 0) { leaf(); bough_resume(); leaf(); _exit(0); }
  wait(NULL);
  in_thread();
  printf("%ld\n", total);
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;leaf 1
// CALLS: main;loop@main.c:13 1
// CALLS: main;loop@main.c:13;leaf 3
// CALLS: main;in_thread 1
// CALLS: worker 1
// CALLS: worker;leaf 1
// ITERATIONS: main;loop@main.c:13 3
