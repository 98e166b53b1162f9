// Transfers between accounts under two locks, mostly within a teller's own
// branch. All append to one journal, and now and then one audits a branch.

#include "../kernel.h"
#include "../random.h"
#include "../team.h"

typedef struct {
  pthread_mutex_t mutex;
  long balance;
  int transfers, recent[4];
} Account;
typedef struct {
  int from, to, amount;
} Transfer;
static Account *accounts;
static Transfer *journal;
static int count, entries;

static void setUp(void) {
  count = 6 * N;
  NEW(accounts, count), NEW(journal, 64 * N);
}

static void prepare(int t) {
  BLOCK (a, count)
    accounts[a].balance = 1000;
}

static void book(Account *account, int amount) {
  account->balance += amount,
      account->recent[account->transfers++ % 4] = amount;
}

static void transfer(Transfer order) {
  HOLDING (&accounts[least(order.from, order.to)].mutex)
    HOLDING (&accounts[most(order.from, order.to)].mutex)
      if (accounts[order.from].balance >= order.amount) {
        book(&accounts[order.from], -order.amount),
            book(&accounts[order.to], order.amount);
        HOLDING (&lock)
          journal[entries++] = order;
      }
}

static void audit(int t) {
  long sum = 0;
  BLOCK (a, count)
    HOLDING (&accounts[a].mutex)
      sum += accounts[a].balance + accounts[a].recent[0];
  keep(sum);
}

static void work(int t) {
  unsigned seed = t;
  BLOCK (number, 64 * N) {
    const int from = t * count / T + below(&seed, count / T),
              far = below(&seed, 3) == 0;
    const int to =
        far ? below(&seed, count) : t * count / T + below(&seed, count / T);
    if (from != to)
      transfer((Transfer){from, to, below(&seed, 300)});
    if (number % 100 == 0)
      audit(below(&seed, T));
    if (number % 16 == 0)
      sched_yield();
  }
}

static void check(void) {
  FOR (e, entries)
    accounts[journal[e].from].balance += journal[e].amount,
        accounts[journal[e].to].balance -= journal[e].amount;
  FOR (a, count)
    require(accounts[a].balance == 1000);
}

KERNELS({.name = "bank",
         .setUp = setUp,
         .prepare = prepare,
         .work = work,
         .finish = check})
