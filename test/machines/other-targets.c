// The pass leaves code for any other target as it is.
// RUN: for target in i386-linux-gnu x86_64-linux-gnux32 x86_64-linux-musl x86_64-freebsd aarch64_be-linux-gnu \
// RUN:     aarch64-linux-android aarch64-none-elf arm64-apple-macos riscv64-linux-gnu wasm32 nvptx64; do \
// RUN:   clang --config=%build/lib/bough/compile.cfg --target=$target -Werror -O2 -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s \
// RUN:   && not grep -E '__bough|cyg_profile' %t.ll || exit; done
// CHECK: is not measured: the target is not GNU/Linux on x86-64 or AArch64
int twice(int x) { return 2 * x; }
