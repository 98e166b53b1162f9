// Long names are compressed in the program, and still reach every recording.
// RUN: %scratch && bough-c++ -O2 %s -o prog && objcopy --strip-all prog stripped
// RUN: not grep -q descendThroughEveryLevel stripped
// RUN: env BOUGH_OUTPUT=out ./stripped > child
// RUN: %folded -m calls out | grep -c 'descendThroughEveryLevel<[0-9]*> 2$' | grep -x 101
// RUN: %folded -m calls out/*.$(cat child).boughrec | grep -c 'descendThroughEveryLevel<[0-9]*> 1$' | grep -x 101

// A miss keeps the arguments in vector registers, whether it finds a known callee or a new one.
// RUN: for level in -O0 -O2; do bough-c++ $level %s -o prog && ./prog || exit; done
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

template <int Level> void descendThroughEveryLevel() {
  if constexpr (Level > 0)
    descendThroughEveryLevel<Level - 1>();
}

template <int Step> double sum(double a, double b, double c, double d, double e, double f, double g, double h) {
  return Step + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}
decltype(&sum<0>) volatile sums[] = {sum<0>, sum<1>, sum<2>};

int main() {
  for (int round = 0; round < 9; ++round)
    if (sums[round % 3](1, 2, 3, 4, 5, 6, 7, 8) != 204 + round % 3)
      return 1;
  const int child = fork();
  descendThroughEveryLevel<100>();
  if (child && wait(nullptr))
    std::printf("%d\n", child);
}
