// A running process can be read, and two snapshots subtract to what lay between.
// RUN: %scratch && bough-cc -O2 %s -o server && mkfifo requests replies
// RUN: env BOUGH_OUTPUT=live ./server < requests > replies & exec 3> requests 4< replies
// RUN: echo 5 >&3 && read -u 4 && bough merge live -o early.bough && cp snapshot early.snapshot
// RUN: echo 7 >&3 && read -u 4
// RUN: for view in top tree hot loops graph info 'callers handle'; do bough $view live > /dev/null; done
// RUN: bough info live 2>&1 | grep -i running
// RUN: %folded -m calls live | grep ';handle 12$'
// RUN: %folded -m calls --since early.bough live | grep ';handle 7$'
// RUN: %folded -m calls --since early.snapshot snapshot | grep ';handle 7$'
// RUN: kill -9 $! && not test "$(wait $!; echo $?)" = 0
// RUN: wait; bough top live 2>&1 | grep -i 'cut short'
#include <bough.h>
#include <stdio.h>

static void handle(void) { __asm__ volatile(""); }

int main(void) {
  for (int requests; scanf("%d", &requests) == 1;) {
    while (requests--)
      handle();
    if (bough_snapshot("snapshot") != 0 ||
        bough_snapshot("absent/snapshot") == 0)
      return 1;
    puts("done");
    fflush(stdout);
  }
}
