; In a module that jumps out of a handler of faults, no counter is shared
; across an instruction that may fault.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,always-inline,bough-count \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

@jump = external global i8

declare ptr @signal(i32, ptr)
declare void @siglongjmp(ptr, i32) noreturn

; The handler counts only the signals that are faults.
; CHECK-LABEL: define internal void @handler(
; CHECK:         icmp eq i32 %number, 11
; CHECK:         [[IS_FAULT:%.*]] = zext i1
; CHECK-NEXT:    @llvm.annotation.i64.p0(i64 [[IS_FAULT]],
define internal void @handler(i32 %number) {
  call void @siglongjmp(ptr @jump, i32 1)
  unreachable
}

define void @install() {
  call ptr @signal(i32 11, ptr @handler)
  ret void
}

define internal void @inlined() alwaysinline {
  ret void
}

; The stack cannot fault, so the first inlined call shares the entry's counter.
; CHECK-LABEL: define void @probe(
; CHECK:         @llvm.annotation
; CHECK-NEXT:    store i8 0, ptr %local
; CHECK-NEXT:    store i8 0, ptr %unknown
; CHECK-NEXT:    @llvm.annotation
define void @probe(ptr %unknown) {
  %local = alloca i8
  store i8 0, ptr %local
  call void @inlined()
  store i8 0, ptr %unknown
  call void @inlined()
  ret void
}

; CHECK: !bough.recovers
