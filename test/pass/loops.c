// Counting keeps no loop from being vectorized, replaced or deleted.
// RUN: bough-cc -O2 -fverify-intermediate-code -S -emit-llvm %s -o - | FileCheck %s

static unsigned mix(unsigned x) { return x ^ x >> 3; }

// CHECK-LABEL: define {{.*}} @vectorized(
// CHECK: xor <4 x i32>
void vectorized(unsigned *values, int n) {
  for (int i = 0; i < n; i++) values[i] = mix(values[i]);
}

// CHECK-LABEL: define {{.*}} @cleared(
// CHECK: call void @llvm.memset
void cleared(long *values, int n) {
  for (int i = 0; i < n; i++) values[i] = 0;
}

// CHECK-LABEL: define {{.*}} @deleted(
// CHECK-NOT: !llvm.loop
// CHECK: add i64 %{{.*}}, 100000
// CHECK-NOT: !llvm.loop
// CHECK: ret void
void deleted(void) {
  for (int i = 0; i < 100000; i++) mix(i);
}

// A search through a tree stays free of branches that cannot be predicted.
// CHECK-LABEL: define {{.*}} @descended(
// CHECK: select i1
struct Node { struct Node *left, *right; int key; };
static struct Node *leftOf(struct Node *node) { return node->left; }
static struct Node *rightOf(struct Node *node) { return node->right; }
struct Node *descended(struct Node *node, struct Node *found, int key) {
  while (node)
    node = node->key < key ? rightOf(node) : leftOf(found = node);
  return found;
}
