// One call site with 300 function-pointer targets, and virtual calls through a this-adjusting thunk.
#include <cstdio>

#define TEN(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7) F(p##8) F(p##9)
#define HUNDRED(F, p) \
  TEN(F, p##0) TEN(F, p##1) TEN(F, p##2) TEN(F, p##3) TEN(F, p##4) \
  TEN(F, p##5) TEN(F, p##6) TEN(F, p##7) TEN(F, p##8) TEN(F, p##9)
#define TARGETS(F) HUNDRED(F, 1) HUNDRED(F, 2) HUNDRED(F, 3)

static long total;

extern "C" {
void leaf(int n) { total += n; }
#define DEFINE(n) void target##n() { leaf(n); }
TARGETS(DEFINE)
#define ADDRESS(n) target##n,
void (*table[])() = {TARGETS(ADDRESS)};

void dispatch(int i) { table[i](); }
void draw_circle() { leaf(1); }
void draw_square() { leaf(2); }
}

struct Named { virtual ~Named() = default; long id = 0; };
struct Shape { virtual void draw() = 0; };
struct Circle : Shape { void draw() override { draw_circle(); } };
struct Square : Named, Shape { void draw() override { draw_square(); } };

extern "C" void render(Shape *shape) { shape->draw(); }

int main() {
  // Target i is called i % 3 + 1 times, interleaved with the others.
  for (int round = 0; round < 3; round++)
    for (int i = 0; i < 300; i++)
      if (i % 3 >= round) dispatch(i);
  Circle circle;
  Square square;
  Shape *volatile shapes[] = {&circle, &square, &square};
  for (int i = 0; i < 30; i++) render(shapes[i % 3]);
  std::printf("total %ld\n", total);
}

// RUN: %exact
// CALLS: main 1
// CALLS: main;dispatch 600
// CALLS: main;dispatch;target100 1
// CALLS: main;dispatch;target100;leaf 1
// CALLS: main;dispatch;target101 2
// CALLS: main;dispatch;target101;leaf 2
// CALLS: main;dispatch;leaf 592
// CALLS: main;dispatch;target251 2
// CALLS: main;dispatch;target251;leaf 2
// CALLS: main;dispatch;target399 3
// CALLS: main;dispatch;target399;leaf 3
// CALLS: main;render 30
// CALLS: main;render;draw_circle 10
// CALLS: main;render;draw_circle;leaf 10
// CALLS: main;render;draw_square 20
// CALLS: main;render;draw_square;leaf 20
