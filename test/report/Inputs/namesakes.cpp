// Two functions of one name, of which the second thread calls only one.
#include <thread>

static volatile double sink;

static void step(int value) { sink = value; }
static void step(double value) { sink = value; }

static void count() {
  for (int i = 0; i < 7; ++i)
    step(i);
}

int main() {
  step(0.5);
  std::thread(count).join();
}
