// vfork then exec, a failed exec, and an exec of the program itself under the same pid.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile long total;

void leaf(void) { total++; }
void after(void) { leaf(); }

// Runs in the parent's memory and never returns.
void launch(void) {
  execl("/bin/true", "true", (char *)NULL);
  _exit(127);
}

int spawn(void) {
  pid_t pid = vfork();
  if (pid == 0) launch();
  int status = 1;
  waitpid(pid, &status, 0);
  after();
  return status;
}

void replace(const char *path) {
  leaf();
  execl(path, path, "again", (char *)NULL);
}

void second_image(void) { for (int i = 0; i < 5; i++) leaf(); }

int main(int argc, char **argv) {
  if (argc > 1) {
    second_image();
    printf("second image total %ld\n", total);
    return 0;
  }
  for (int i = 0; i < 2; i++)
    if (spawn() != 0) return 1;
  replace("./no-such-program");
  after();
  replace(argv[0]);
  return 2;
}

// RUN: %exact
// CALLS: main 2
// CALLS: main;after 1
// CALLS: main;after;leaf 1
// CALLS: main;replace 2
// CALLS: main;replace;leaf 2
// CALLS: main;second_image 1
// CALLS: main;second_image;leaf 5
// CALLS: main;spawn 2
// CALLS: main;spawn;after 2
// CALLS: main;spawn;after;leaf 2
// CALLS: main;spawn;launch 2
// Under qemu a program cannot run itself again, and `vfork` shares no memory.
// UNSUPPORTED: emulated
