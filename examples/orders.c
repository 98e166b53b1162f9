// The tutorial's example. `./orders COUNT` adds up that many orders, by product
// and by customer. It is slower than it should be; docs/tutorial.md finds out
// why.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Buckets = 4096, Products = 500, Customers = 2000 };

struct Entry {
  char key[24];
  long total;
  struct Entry *next;
};

static struct Entry *products[Buckets], *customers[Buckets];

static unsigned hash(const char *key) {
  unsigned value = 0;
  for (int index = 0; key[index] && index < 8; ++index)
    value = value * 31 + (unsigned char)key[index];
  return value;
}

/// Returns the entry for `key`, which is added if the table has none.
static struct Entry *find(struct Entry **table, const char *key) {
  struct Entry **link = &table[hash(key) % Buckets];
  for (; *link; link = &(*link)->next)
    if (strcmp((*link)->key, key) == 0)
      return *link;
  *link = calloc(1, sizeof **link);
  if (!*link)
    abort();
  snprintf((*link)->key, sizeof(*link)->key, "%s", key);
  return *link;
}

static void countSale(int product) {
  char key[24];
  snprintf(key, sizeof key, "p-%d", product);
  ++find(products, key)->total;
}

static void chargeCustomer(int customer, int price) {
  char key[24];
  snprintf(key, sizeof key, "customer-%d", customer);
  find(customers, key)->total += price;
}

int main(int argc, char **argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 1000;
  for (int order = 0; order < count; ++order) {
    countSale(order % Products);
    chargeCustomer(order % Customers, 1 + order % 7);
  }
  printf("customer-0 owes %ld\n", find(customers, "customer-0")->total);
  return 0;
}
