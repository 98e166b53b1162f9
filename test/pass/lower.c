// RUN: bough-cc -O2 -fverify-intermediate-code -mllvm -bough-lean=false -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=llvm.annotation --implicit-check-not=cyg_profile \
// RUN:       --implicit-check-not=disable-tail-calls

// CHECK: @__bough_current = external thread_local(initialexec) global ptr

static int inlined(int x) { return x + 1; }
void callee(int);
void other(void);

// A leaf and all that is inlined into it cost one check and one increment.
// CHECK-LABEL: define {{.*}} @leaf(
// CHECK:      %slot = load volatile ptr, ptr @__bough_current
// CHECK-NEXT: %cached = load volatile ptr, ptr %slot
// CHECK-NEXT: %key = load i64, ptr %cached
// CHECK-NEXT: icmp ne i64 %key,
// CHECK:      call ptr asm {{.*}}__bough_find_v2{{.*}}(ptr %slot, ptr {{.*}}@__bough_descriptor
// CHECK:      %block = phi ptr
// CHECK:      getelementptr i8, ptr %block, i64 -32
// CHECK:      store i64
// CHECK-NOT:  store
// CHECK:      ret i32
int leaf(int x) { return inlined(inlined(x)); }

// The last call is a jump only where the runtime allows it.
// CHECK-LABEL: define {{.*}} @caller(
// CHECK:      [[FIRST:%.*]] = getelementptr i8, ptr %block, i64 8
// CHECK-NEXT: store volatile ptr [[FIRST]], ptr @__bough_current
// CHECK-NEXT: call void @callee(
// CHECK:      [[SECOND:%.*]] = getelementptr i8, ptr %block, i64 16
// CHECK-NEXT: store volatile ptr [[SECOND]], ptr @__bough_current
// CHECK:      tail call void @other()
// CHECK-NEXT: ret void
// CHECK:      call void @other()
// CHECK-NEXT: store volatile ptr %slot, ptr @__bough_current
// CHECK-NEXT: ret void
void caller(void) { callee(1); other(); }

// A path with no call leaves the context ID alone.
// CHECK-LABEL: define {{.*}} @seldom(
// CHECK:      %block = phi ptr
// CHECK-NOT:  @__bough_current
// CHECK:      br i1
// CHECK:      [[SAVED:%.*]] = load volatile ptr, ptr @__bough_current
// CHECK:      call void @other()
// CHECK:      store volatile ptr [[SAVED]], ptr @__bough_current
// CHECK-NOT:  @__bough_current
// CHECK:      ret i32
int seldom(int *p) {
  if (*p)
    other();
  return *p;
}

// CHECK-LABEL: define {{.*}} @unmeasured(
// CHECK-NOT:  __bough
// CHECK:      tail call void @other()
// CHECK-NEXT: ret void
__attribute__((no_instrument_function)) void unmeasured(void) { other(); }
// REQUIRES: x86_64
