// A recursion that the plain build turns into a loop pays for one prologue.
//
// RUN: %scratch && clang -O2 %s -o plain
// RUN: valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts ./plain
// RUN: bough-cc --bough-mode=cost -O2 %s -o prog && bough record -o run.bough ./prog
// RUN: %python %S/Inputs/judge.py counts run.bough 2 find length

struct Node {
  struct Node *next;
  long key;
} nodes[300];

__attribute__((noinline)) struct Node *find(struct Node *node, long key) {
  if (!node || node->key == key)
    return node;
  return find(node->next, key);
}

__attribute__((noinline)) long length(struct Node *node) {
  return node ? 1 + length(node->next) : 0;
}

volatile long sink;

int main(void) {
  for (int at = 0; at < 299; ++at)
    nodes[at] = (struct Node){&nodes[at + 1], at};
  for (int key = 0; key < 300; ++key)
    sink = !find(nodes, key) + length(&nodes[key]);
}
