// orders SIZE [SNAPSHOT SNAPSHOT]: gives every view something to show. It does
// the same work twice, and takes a snapshot after each time. With -DCHANGED it
// is a later version, in which one function is renamed and another does more.
#include <algorithm>
#include <bough.h>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <thread>
#include <vector>

#ifdef CHANGED
#define audit review
constexpr int Hashes = 30;
#else
constexpr int Hashes = 1;
#endif

std::mutex accounts, ledger;
void *volatile kept;
volatile long sink;

void hash(int key) { sink = sink * 31 + key; }

void validate(int order) {
  for (int round = 0; round < Hashes; ++round)
    hash(order);
}

void audit(int size) {
  for (int first = 0; first < size; ++first)
    for (int second = 0; second < first; ++second)
      hash(second);
}

bool isOdd(int n);
bool isEven(int n) { return n == 0 || isOdd(n - 1); }
bool isOdd(int n) { return n != 0 && isEven(n - 1); }

void neverCalled() { sink = 0; }

void sortOrders(int size) {
  std::vector<int> orders;
  for (int order = 0; order < size; ++order) {
    validate(order);
    orders.push_back(order * 7 % size);
  }
  std::sort(orders.begin(), orders.end(), [](int a, int b) { return a > b; });
  kept = std::malloc(size);
}

// These two run for long enough to be sampled, unless the cost must not vary.
#ifdef STEADY
constexpr std::clock_t Ticks = 0;
#else
constexpr std::clock_t Ticks = CLOCKS_PER_SEC / 20;
#endif

[[gnu::noinline]] void spin() {
  for (std::clock_t end = std::clock() + Ticks; std::clock() < end;)
    for (int turn = 0; turn < 200'000; ++turn)
      sink = sink * 31 + turn;
}

void churn() {
  for (std::clock_t end = std::clock() + Ticks; std::clock() < end;)
    for (int block = 0; block < 10'000; ++block)
      std::free(kept = std::malloc(64));
}

void book() {
  std::lock_guard first(ledger), second(accounts);
  hash(1);
}

// The clerk waits for the ledger, and then takes the locks in the other order.
void settle() {
  accounts.lock();
  ledger.lock();
  std::thread clerk(book);
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  accounts.unlock();
  ledger.unlock();
  clerk.join();
}

void serve(int size) {
  BoughRegion region("request");
  sortOrders(size);
  audit(size);
  sink = isEven(size);
  spin();
  churn();
  settle();
}

int main(int argc, char **argv) {
  for (int round = 0; round < 2; ++round) {
    serve(std::atoi(argv[1]));
    if (argc == 4)
      bough_snapshot(argv[2 + round]);
  }
}
