#include <omp.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

static thread_local volatile int sink;

[[gnu::noinline]] static void consume(const int *numbers) {
  for (int i = 0; i < 1000; ++i)
    sink = numbers[i];
}

int main() {
  std::vector<int> numbers(3000, 1);
  int *data = numbers.data();
  std::thread([data] {
    consume(data);
    for (int i = 0; i < 1000; ++i)
      data[i] = i;
  }).join();

  if (fork() == 0) {
    consume(data);
    data[1000] = 0;
    std::vector<int> own(1000, 2);
    std::thread(consume, own.data()).join();
    _exit(0);
  }
  wait(nullptr);

  // The team's threads are 0, 2 and 3.
#pragma omp parallel num_threads(3)
  {
    const int member = omp_get_thread_num();
    if (member > 0)
      for (int i = 0; i < 1000; ++i)
        data[1000 * member + i] = i;
#pragma omp barrier
    consume(data + 1000 * ((member + 2) % 3));
  }
}
