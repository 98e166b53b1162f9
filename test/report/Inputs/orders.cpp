// Something for every view: threads, loops, recursion, system frames, a lock and
// a leak. With -DCHANGED one function does more, one is new and one is gone.
#include <algorithm>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;
static volatile long sink;
static void *volatile kept;
static int size;

static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }

static void price(int item) { sink = item; }

static void checkout(int items) {
  for (int item = 0; item < items; ++item)
    price(item); // </script><b>not bold</b>
}

static void compareAll() {
  for (int i = 0; i < size; ++i)
    for (int j = 0; j < size; ++j)
      sink = sink + (i ^ j);
}

#ifdef CHANGED
constexpr int Items = 30;
static void audit() { checkout(7); }
#else
constexpr int Items = 20;
static void archive() { sink = depth(2); }
#endif

static void *serve(void *) {
  pthread_mutex_lock(&ledger);
  for (int customer = 0; customer < 10; ++customer)
    checkout(Items);
  pthread_mutex_unlock(&ledger);
  return nullptr;
}

static void churn() {
  for (int i = 0; i < 200 * size; ++i)
    free(kept = malloc(64));
}

int main(int, char **argv) {
  size = atoi(argv[1]);
  churn();
  kept = malloc(4000);
  pthread_t clerks[2];
  pthread_mutex_lock(&ledger);
  for (pthread_t &clerk : clerks)
    pthread_create(&clerk, nullptr, serve, nullptr);
  compareAll();
  pthread_mutex_unlock(&ledger);
  for (pthread_t clerk : clerks)
    pthread_join(clerk, nullptr);

  int prices[] = {5, 3, 9, 1, 7};
  std::sort(prices, prices + 5, [](int a, int b) { return a > b; });
  price(depth(4) + prices[0]);
#ifdef CHANGED
  audit();
#else
  archive();
#endif
}
