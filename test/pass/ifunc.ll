; An ifunc resolver may run before there is thread-local storage. So it is not
; instrumented, and calls an uninstrumented copy of each function that it needs.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

@chosen = ifunc void (), ptr @resolver

; CHECK-LABEL: define ptr @choose(
; CHECK:         @__bough_current
define ptr @choose() nounwind {
  ret ptr null
}

; CHECK-LABEL: define internal ptr @resolver(
; CHECK-NEXT:    call ptr @[[COPY:choose\.[0-9]+]]()
; CHECK-NEXT:    ret ptr
define internal ptr @resolver() nounwind {
  %function = call ptr @choose()
  ret ptr %function
}

; CHECK:      define internal ptr @[[COPY]](
; CHECK-NEXT:   ret ptr null
