// strain [forks|threads|contexts N]: does nothing, or too much of one thing.
#include "../../programs/Inputs/contexts.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *brief(void *unused) { level1(); return NULL; }

int main(int argc, char **argv) {
  for (int left = argc > 2 ? atoi(argv[2]) : 0; left > 0; left--) {
    pthread_t thread;
    if (!strcmp(argv[1], "contexts")) level22();
    else if (!strcmp(argv[1], "threads")) pthread_create(&thread, NULL, brief, NULL), pthread_join(thread, NULL);
    else if (fork() == 0) level1(), _exit(0);
    else wait(NULL);
  }
}
