; The runtime is told of calls that end the process, start a thread or install
; a seccomp filter.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare i32 @execv(ptr, ptr) nounwind
declare i32 @pthread_create(ptr, ptr, ptr, ptr) nounwind
declare i32 @prctl(i32, ...) nounwind

; Nothing may be counted between the notice and the call.
; CHECK-LABEL: define i32 @replaces(
; CHECK:         call void @__bough_leaving()
; CHECK-NEXT:    call i32 @execv(
; CHECK:         call void @__bough_staying()
define i32 @replaces(ptr %path) nounwind norecurse {
  call i32 @execv(ptr %path, ptr null)
  ret i32 1
}

; CHECK-LABEL: define i32 @starts(
; CHECK:         call void @__bough_spawning()
; CHECK:         call i32 @pthread_create(
; CHECK:         call void @__bough_spawned(ptr %handle)
define i32 @starts(ptr %handle, ptr %routine) nounwind norecurse {
  call i32 @pthread_create(ptr %handle, ptr null, ptr %routine, ptr null)
  ret i32 0
}

; 15 is PR_SET_NAME, 22 is PR_SET_SECCOMP, and 157 is the system call.
; CHECK-LABEL: define i32 @confines(
; CHECK-NOT:     @__bough_before_system_call
; CHECK:         @prctl(i32 15,
; CHECK:         call void @__bough_before_system_call(i64 157, i64 22, i64 2, i64 %
; CHECK:         @prctl(i32 22,
define i32 @confines(ptr %name, ptr %filter) nounwind norecurse {
  call i32 (i32, ...) @prctl(i32 15, ptr %name)
  call i32 (i32, ...) @prctl(i32 22, i64 2, ptr %filter)
  ret i32 0
}
