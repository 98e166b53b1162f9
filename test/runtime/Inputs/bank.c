// The program whose recordings are kept in version1/.
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long accounts[64];
static void *volatile receipt;

__attribute__((noinline)) static void deposit(int account) {
  pthread_mutex_lock(&lock);
  accounts[account] += account;
  pthread_mutex_unlock(&lock);
}

static void *teller(void *unused) {
  for (int account = 0; account < 64; ++account)
    deposit(account);
  receipt = malloc(100);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, teller, NULL);
  pthread_join(thread, NULL);
  volatile long total = 0;
  for (int round = 0; round < 500000; ++round)
    for (int account = 0; account < 64; ++account)
      total += accounts[account];
  return total == 0;
}
