// RUN: bough-cc --bough-mode=cost -O2 -fverify-intermediate-code -mllvm -bough-lean=false \
// RUN:     -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=llvm.annotation

volatile int sink;

// The count of calls serves the cost too.
// CHECK-LABEL: define {{.*}} @straight(
// CHECK:     store i64
// CHECK-NOT: store i64
// CHECK:     ret void
void straight(void) { sink = 1; }

// One side of a branch follows from the other.
// CHECK-LABEL: define {{.*}} @branch(
// CHECK-COUNT-2: store i64
// CHECK-NOT:     store i64
// CHECK:         {{^}}}
void branch(int x) {
  if (x)
    sink = 1;
  else
    sink += 2;
}

// CHECK-LABEL: define {{.*}} @sum(
// CHECK: add <4 x i32>
int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total += values[i];
  return total;
}

// Nothing is counted between a tail call and its return.
// CHECK-LABEL: define {{.*}} @even(
// CHECK:      tail call i32 @odd(
// CHECK-NEXT: ret i32
int odd(int);
int even(int n) { return n ? odd(n - 1) : 1; }
