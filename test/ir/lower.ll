; RUN: %opt -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower %s \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare void @other()
declare void @safe() nounwind

; The linker keeps one descriptor for all copies of an inline function.
; CHECK-DAG: @__bough_descriptor = private constant
; CHECK-DAG: @__bough_descriptor.[[KEY:[0-9A-F]+]] = linkonce_odr hidden constant {{.*}}, comdat

; A leaf finds its block and counts, and leaves the context ID alone.
; CHECK-LABEL: define void @leaf(
; CHECK:        %slot = load volatile ptr, ptr @__bough_current
; CHECK-NEXT:   %cached = load volatile ptr, ptr %slot
; CHECK-NEXT:   %key = load i64, ptr %cached
; CHECK:        asm {{.*}}__bough_find_v2{{.*}}(ptr %slot, ptr @__bough_descriptor)
; CHECK:        %block = phi ptr
; CHECK-NEXT:   getelementptr i8, ptr %block, i64 -32
; CHECK:        store i64
; CHECK-NEXT:   ret void
define void @leaf() {
  ret void
}

; Each call has a slot, and the ID is restored on both ways out.
; CHECK-LABEL: define i32 @calls(
; CHECK:        [[FIRST:%.*]] = getelementptr i8, ptr %block, i64 8
; CHECK-NEXT:   store volatile ptr [[FIRST]], ptr @__bough_current
; CHECK-NEXT:   invoke void @other()
; CHECK:        [[SECOND:%.*]] = getelementptr i8, ptr %block, i64 16
; CHECK-NEXT:   store volatile ptr [[SECOND]], ptr @__bough_current
; CHECK-NEXT:   call void @safe()
; CHECK-NEXT:   store volatile ptr %slot, ptr @__bough_current
; CHECK-NEXT:   ret i32 0
; CHECK:        landingpad
; CHECK:        store volatile ptr %slot, ptr @__bough_current
; CHECK-NEXT:   resume
define i32 @calls() {
  call void @other()
  call void @safe()
  ret i32 0
}

; CHECK-LABEL: define void @inline(
; CHECK:        ptr @__bough_descriptor.[[KEY]])
$inline = comdat any
define void @inline() comdat {
  ret void
}
