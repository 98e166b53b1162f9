; The timed mode starts a clock in the function's own context, and stops it on
; every way out.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s -bough-mode=timed \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare void @throws()

; CHECK-LABEL: define i32 @timed(
; CHECK:         %block = phi ptr
; CHECK:         store volatile ptr {{.*}}, ptr @__bough_current
; CHECK-NEXT:    [[CLOCK:%.*]] = {{.*}}call { i64, ptr } @__bough_time_enter()
; CHECK:         invoke void @throws()
; CHECK:         extractvalue { i64, ptr } [[CLOCK]], 0
; CHECK:         call void @__bough_time_exit(
; CHECK-NEXT:    ret i32 0
; CHECK:         landingpad
; CHECK:         call void @__bough_time_exit(
; CHECK-NEXT:    resume
define i32 @timed() {
  call void @throws()
  ret i32 0
}
