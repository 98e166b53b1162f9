// The README's example: one function that is called from two places.

#include <stdio.h>

static int isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor)
    if (number % divisor == 0)
      return 0;
  return 1;
}

static int countSmall(void) {
  int count = 0;
  for (int number = 2; number < 1000000; ++number)
    count += isPrime(number);
  return count;
}

static int countLarge(void) {
  int count = 0;
  for (int number = 2000000000; number < 2000100000; ++number)
    count += isPrime(number);
  return count;
}

int main(void) {
  printf("%d small primes\n", countSmall());
  printf("%d large primes\n", countLarge());
  return 0;
}
