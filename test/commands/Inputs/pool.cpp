// Threads take jobs from one counter, so which does which varies from run to
// run. With -DSLOW it has two regressions.
#include <atomic>
#include <thread>
#include <vector>

static std::atomic<int> nextJob;
static std::atomic<long> sink;

static void lookup(int key) {
  for (int probe = 0; probe < 4; ++probe)
    sink += key + probe;
}

static void validate(int job) {
  lookup(job);
#ifdef SLOW
  lookup(job + 1);
#endif
}

static void render(int job) { lookup(job); }

static void checksum(int size) {
  long sum = 0;
  for (int i = 0; i < size; ++i) {
    sum += i;
#ifdef SLOW
    for (int j = 0; j < i; ++j)
      sum ^= j;
#endif
  }
  sink += sum;
}

int main() {
  std::vector<std::thread> threads;
  for (int thread = 0; thread < 4; ++thread)
    threads.emplace_back([] {
      for (int job; (job = nextJob++) < 2000;) {
        validate(job);
        render(job);
        checksum(50);
      }
    });
  for (std::thread &thread : threads)
    thread.join();
}
