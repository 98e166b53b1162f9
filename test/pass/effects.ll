; Marking keeps the optimizer from merging or dropping calls that will count,
; and from eliminating tail calls. It leaves the functions of libc alone.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

; CHECK: declare i32 @constant(i32) [[WIDENED:#[0-9]+]]
declare i32 @constant(i32) nounwind willreturn speculatable memory(none)

; CHECK: declare i32 @abs(i32) [[UNCHANGED:#[0-9]+]]
declare i32 @abs(i32) nounwind willreturn memory(none)

; CHECK: define i32 @caller(i32 %x) [[SUSPENDED:#[0-9]+]]
; CHECK:   call i32 @constant(i32 %x) [[CALL:#[0-9]+]]
define i32 @caller(i32 %x) {
  %first = call i32 @constant(i32 %x) memory(none)
  %second = call i32 @abs(i32 %first)
  ret i32 %second
}

; CHECK-DAG: attributes [[WIDENED]] = { nounwind willreturn memory(inaccessiblemem: readwrite) }
; CHECK-DAG: attributes [[UNCHANGED]] = { {{.*}}memory(none) }
; CHECK-DAG: attributes [[SUSPENDED]] = { {{.*}}"disable-tail-calls"="true"
; CHECK-DAG: attributes [[CALL]] = { nomerge memory(inaccessiblemem: readwrite) }
