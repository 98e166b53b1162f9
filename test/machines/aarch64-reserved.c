// A register that the program has set aside does not carry the slot.
// REQUIRES: qemu-aarch64
// RUN: bough-cc --target=aarch64-linux-gnu -O2 -S -emit-llvm %s -o - | grep 'ptr nest'
// RUN: for register in x15 x18; do \
// RUN:   bough-cc --target=aarch64-linux-gnu -O2 -ffixed-$register -S -emit-llvm %s -o %t.ll \
// RUN:   && grep __bough_miss %t.ll && not grep 'ptr nest' %t.ll || exit; done

// The runtime is shown a seccomp filter under this machine's number for `prctl`.
// RUN: FileCheck %s < %t.ll
// CHECK: call void @__bough_before_system_call(i64 167, i64 22, i64 1,
int prctl(int, ...);
__attribute__((noinline)) static int confine(void) { return prctl(22, 1); }
int main(void) { return confine(); }
