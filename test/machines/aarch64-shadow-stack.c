// The runtime leaves x18 alone, where a program may keep its shadow stack.
// REQUIRES: qemu-aarch64
// RUN: %scratch && bough-cc --target=aarch64-linux-gnu -O2 -ffixed-x18 %s
// RUN: env BOUGH_OUTPUT=out %qemu ./a.out
// RUN: %folded -m calls --debug-dir %sysroot out | grep -x 'main;first 1'
static void first(void) {}
static void (*volatile unknown)(void) = first;

int main(void) {
  long kept;
  __asm__ volatile("mov x18, #1234");
  unknown();
  __asm__ volatile("mov %0, x18" : "=r"(kept));
  return kept != 1234;
}
