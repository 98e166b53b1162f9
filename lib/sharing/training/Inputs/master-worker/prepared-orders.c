// The main thread lays out all orders before the workers start, and reads their
// invoices afterwards. The workers take the next order from a counter.

#include "../kernel.h"

enum { Lines = 24, MostOrders = 512 };
typedef struct {
  int count, article[Lines], amount[Lines];
} Order;
typedef struct {
  long net, tax, weight, flags;
} Invoice;

static Order orders[MostOrders];
static Invoice invoices[MostOrders];
static int next, count;

static void setUp(void) {
  count = 8 * N;
  FOR (o, count) {
    orders[o].count = Lines / 2 + o % (Lines / 2);
    FOR (l, Lines) {
      orders[o].article[l] = 1000 * noise(o * Lines + l);
      orders[o].amount[l] = 1 + (o + l) % 5;
    }
  }
}

static Invoice price(const Order *order) {
  Invoice invoice = {0};
  FOR (l, order->count) {
    unsigned code = order->article[l];
    FOR (round, 40)
      code = code * 1664525 + (code >> 7) + round;
    invoice.net += code % 500 * order->amount[l];
    invoice.weight += code % 9 * order->amount[l];
    invoice.flags |= 1 << code % 13;
  }
  invoice.tax = invoice.net / 5;
  return invoice;
}

static void work(int t) {
  for (;;) {
    int mine;
    LOCKED
      mine = next++;
    if (mine >= count)
      return;
    invoices[mine] = price(&orders[mine]);
    sched_yield();
  }
}

static void finish(void) {
  FOR (o, count)
    sink += invoices[o].net + invoices[o].tax + invoices[o].weight +
            invoices[o].flags;
}

KERNELS({.name = "prepared-orders",
         .setUp = setUp,
         .work = work,
         .finish = finish})
