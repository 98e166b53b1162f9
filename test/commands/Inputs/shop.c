// A small program whose counts are easy to work out.
#include <stdlib.h>

static volatile long sink;

static void price(int item) { sink += item; }

static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

static void checkout(int items) {
  for (int item = 0; item < items; ++item)
    price(item);
}

int main(int argc, char **argv) {
  for (int customer = 0; customer < 10; ++customer)
    checkout(20);
  price(depth(4));
  return argc > 1 ? atoi(argv[1]) : 0;
}
