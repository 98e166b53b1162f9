// Each event is either measured or named as missing.
// RUN: %scratch && bough-cc -O2 %s -o prog && bough record --with counters -- ./prog
// RUN: bough info --json | %expect \
// RUN:     'all((e in [m["name"] for m in it["metrics"]]) != (e in re.split("[:,] ", " ".join(it["warnings"]))) for e in "cycles instructions cache-misses branch-misses page-faults context-switches".split())'
// RUN: if bough top --json -m page-faults > faults; then %expect < faults \
// RUN:     'it["total"] >= 100000' 'it["functions"][0]["name"] == "touch"'; fi
// RUN: if bough top --json -m context-switches > switches; then %expect 'it["total"] >= 20' < switches; fi
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((noinline)) void touch(volatile char *pages) {
  for (int page = 0; page < 1000; page++)
    pages[page * 4096] = 1;
}

int main(void) {
  int lowest = dup(0);
  for (int round = 0; round < 100; round++) {
    char *pages =
        mmap(NULL, 1000 * 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, 1000 * 4096, MADV_NOHUGEPAGE);
    touch(pages);
    munmap(pages, 1000 * 4096);
  }
  for (int i = 0; i < 20; i++)
    if (usleep(1000) != 0)
      return 1;
  return lowest > 100;
}
