#include <vendor.h>

extern "C" int area(int side);
extern "C" int count();

int main() {
  int sum = 0, sides = count();
  for (int side = 0; side < sides; ++side)
    sum += area(side);
  return outer(sum) != 285;
}
