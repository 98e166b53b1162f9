// fault-handlers jump|repair: faults three times, and recovers in the named way.
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

void probe(volatile int *address);
static sigjmp_buf recovery;
static void *page;

static void jump(int number) { siglongjmp(recovery, 1); }
static void repair(int number) { mprotect(page, 1, PROT_READ); }

__attribute__((noinline)) void attempt(void) {
  mprotect(page, 1, PROT_NONE);
  if (!sigsetjmp(recovery, 1)) probe(page);
}

int main(int argc, char **argv) {
  page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct sigaction action = {0};
  action.sa_handler = strcmp(argv[1], "jump") ? repair : jump;
  sigaction(SIGSEGV, &action, NULL);
  attempt(), attempt(), attempt();
}
