#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long sink;

__attribute__((noinline)) void spin(long count) {
  for (long i = 0; i < count; ++i)
    sink += i;
}

__attribute__((noinline)) long fib(long n) {
  long result = n < 2 ? n : fib(n - 1) + fib(n - 2);
  sink = result;
  return result;
}

int main(int argc, char **argv) {
  for (int i = 0; i < 3; ++i)
    spin(atol(argv[1]));
  fib(10);
  if (argc > 2 && fork() == 0)
    spin(1);
  wait(NULL);
  return argc > 2 ? atoi(argv[2]) : 0;
}
