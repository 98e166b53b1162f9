// Each function holds one thing that the code generator changes the flow of.
#include <setjmp.h>

#define SHAPE __attribute__((noinline))
#ifndef ROUNDS
#define ROUNDS 2000
#endif
enum { Size = 1000 };
int data[Size], other[Size];
volatile int sink;

SHAPE int vectorized(const int *a, const int *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

SHAPE void table(int x) {
  switch (x) {
  case 0: sink = 1; break;
  case 1: sink += 3; break;
  case 2: sink ^= x; sink += 2; break;
  case 3: sink *= 5; break;
  case 4: sink -= 7; sink |= 1; break;
  case 5: sink <<= 1; break;
  }
}

SHAPE void tree(int x) {
  switch (x * x * x) {
  case 0: sink = 1; break;
  case 8: sink += 3; break;
  case 125: sink ^= x; sink += 2; break;
  case 343: sink *= 5; break;
  case 729: sink -= 7; sink |= 1; break;
  default: sink <<= 1;
  }
}

SHAPE void leaf(int x) { sink = x; }

SHAPE int spills(const int *p) {
  int a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];
  for (int i = 0; i < p[9] % 4 + 5; i++) {
    leaf(a);
    a += b * h, b ^= c, c += d, d ^= e, e += f, f ^= g, g += h, h ^= a;
  }
  return a + b + c + d + e + f + g + h;
}

SHAPE void tail_call(int x) {
  if (x & 1)
    leaf(x);
  else
    sink = 2;
}

SHAPE int threaded(const int *code) {
  static void *handlers[] = {&&add, &&mix, &&halve, &&stop};
  int value = 1;
  goto *handlers[*code++];
add:
  value += 3;
  goto *handlers[*code++];
mix:
  value = value * 31 ^ 5;
  goto *handlers[*code++];
halve:
  value >>= 1;
  goto *handlers[*code++];
stop:
  return value;
}

// Two blocks in a row are copied into each handler, and one of them is empty.
SHAPE long short_handlers(const unsigned char *code, long rounds) {
  void *volatile handlers[2];
  handlers[0] = &&add, handlers[1] = &&repeat;
  long sum = 0;
  goto *handlers[0];
add:
  sum += rounds;
  goto *handlers[code[0]];
repeat:
  if (!--rounds) return sum;
  goto *handlers[code[1]];
}

static int scramble(int x) { return x * 5 + 1; }

// The count of the helper's calls keeps a branch where the plain build has none.
SHAPE int helper_in_arm(int x, int y) { return x & 2 ? scramble(y) : y; }

static jmp_buf handler;
SHAPE void fail(int x) {
  if (x % 4 == 0)
    longjmp(handler, 1);
}
SHAPE void abandoned(int x) {
  fail(x);
  if (x & 1)
    for (int i = 0; i < x % 16; i++)
      sink += i;
}
SHAPE void catcher(int x) {
  if (setjmp(handler))
    sink++;
  else
    abandoned(x);
}

int main(int argc, char **argv) {
  for (int i = 0; i < Size; i++)
    data[i] = i * i % 7 % 3, other[i] = i;
  data[Size - 1] = 3;
  for (int i = 0; i < ROUNDS; i++) {
    sink = vectorized(data, other, Size - i % 32 * argc);
    table(i % 8);
    tree(i % 10);
    sink = spills(other + i % 64);
    tail_call(i);
    sink = threaded(data + i % 100);
    sink = short_handlers((const unsigned char[]){argc, 0}, 50 + argc);
    sink = helper_in_arm(i, argc);
    catcher(i);
  }
}
