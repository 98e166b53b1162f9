// Computed `goto` and `asm goto` lead within loops, out of them and into them.
static volatile long total;
void leaf(void) { total++; }

void siblings(int n) {
  static void *const first[] = {&&even, &&odd};
  for (int i = 0; i < n; i++) {
    goto *first[i & 1];
  even: leaf(); continue;
  odd: total++;
  }
  while (n--) {
    goto *(n & 1 ? &&skip : &&call);
  call: leaf();
  skip:;
  }
}

// The first dispatch comes before the loop, and one handler after it.
void interpret(const char *code) {
  static void *const handlers[] = {&&halt, &&step, &&again, &&quit};
  goto *handlers[*code++];
  for (;;) {
    goto *handlers[*code++];
  again: continue;
  quit: return;
  step: leaf(); goto *handlers[*code++];
  }
halt: leaf();
}

#ifdef __aarch64__
#define UNLESS_ZERO "cbnz %w0, %l1"
#define IF_THREE "cmp %w0, 3; b.eq %l1"
#else
#define UNLESS_ZERO "test %0, %0; jnz %l1"
#define IF_THREE "cmp $3, %0; je %l1"
#endif
void assembly(int enter) {
  int i = 1;
  asm goto(UNLESS_ZERO : : "r"(enter) : "cc" : middle);
  for (i = 0; i < 9; i++) {
    asm goto(IF_THREE : : "r"(i) : "cc" : out);
  middle: leaf();
  }
out: leaf();
}

#define ALL_IN_ONE(n) for (int i = 0; i < n; i++) { goto *(i ? &&a : &&b); a: leaf(); b:; } leaf();
void in_macro(void) { ALL_IN_ONE(3) }

int main(void) {
  siblings(0), siblings(5);
  interpret("\1\2\1\2\0"), interpret("\0"), interpret("\3");
  assembly(0), assembly(1);
  in_macro();
}

// RUN: %exact
// CALLS: siblings 2
// CALLS: siblings;loop@main.c:7 2
// CALLS: siblings;loop@main.c:7;leaf 3
// CALLS: siblings;loop@main.c:12 2
// CALLS: siblings;loop@main.c:12;leaf 3
// CALLS: interpret 3
// CALLS: interpret;leaf 2
// CALLS: interpret;loop@main.c:23 2
// CALLS: interpret;loop@main.c:23;leaf 2
// CALLS: assembly 2
// CALLS: assembly;leaf 2
// CALLS: assembly;loop@main.c:42 2
// CALLS: assembly;loop@main.c:42;leaf 5
// CALLS: in_macro 1
// CALLS: in_macro;leaf 1
// CALLS: in_macro;loop@main.c:50 1
// CALLS: in_macro;loop@main.c:50;leaf 2
// ITERATIONS: siblings;loop@main.c:7 5
// ITERATIONS: siblings;loop@main.c:12 5
// ITERATIONS: interpret;loop@main.c:23 2
// ITERATIONS: assembly;loop@main.c:42 6
// ITERATIONS: in_macro;loop@main.c:50 3
