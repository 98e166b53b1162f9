// What libc hands over is the program's under each of a function's names. What it keeps is not.
// RUN: %scratch && for flags in -O0 "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"; do \
// RUN:   bough-cc $flags %s -o prog && bough record --with memory -- ./prog < %s && bough leaks --json -n 0 | %expect \
// RUN:     '{r["path"][1] for r in it["leaks"]} == set(re.findall(r"\bby_[a-z_]+", open("%s").read()))' \
// RUN:     'sum(r["blocks"] for r in it["leaks"] if "by_getline" in r["path"]) == 1' \
// RUN:     'any("by_getline" in r["path"] for r in it["runtime"])' \
// RUN:   || exit; done
#define _GNU_SOURCE
#include <dirent.h>
#include <glob.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

void *volatile kept;

void by_asprintf(void) { (void)!asprintf(&(char *){0}, "item %d", 1); }
void by_scandir(void) { scandir(".", &(struct dirent **){0}, NULL, NULL); }
void by_realpath(void) { kept = realpath(".", NULL); }
void by_glob(void) { glob("*", 0, NULL, &(glob_t){0}); }
void by_tmpfile(void) { kept = tmpfile(); }
void by_getline(void) { (void)!getline(&(char *){0}, &(size_t){0}, stdin); }
void by_getaddrinfo(void) {
  getaddrinfo("127.0.0.1", NULL, &(struct addrinfo){.ai_flags = AI_NUMERICHOST}, &(struct addrinfo *){0});
}
void tidy(void) {
  char *line = NULL;
  for (size_t bytes = 0; getline(&line, &bytes, stdin) > 0;)
    ;
  free(line), free(realpath(".", NULL)), puts("a stream's buffer is libc's");
}

int main(void) {
  by_asprintf(), by_scandir(), by_realpath(), by_glob(), by_tmpfile(), by_getline(), by_getaddrinfo();
  tidy();
}
