; A function saves and restores the context ID only on the paths that make a
; call, and restores it after an exception only if a caller may be
; uninstrumented.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare i32 @safe() nounwind
declare i32 @throws()

; CHECK-LABEL: define i32 @sometimes(
; CHECK:       slow:
; CHECK-NEXT:    [[SAVED:%.*]] = load volatile ptr, ptr @__bough_current
; CHECK:         call i32 @safe()
; CHECK:         store volatile ptr [[SAVED]], ptr @__bough_current
; CHECK:       done:
; CHECK-NOT:     @__bough_current
; CHECK:         ret i32 0
define i32 @sometimes(i1 %rare) nounwind {
entry:
  br i1 %rare, label %slow, label %done
slow:
  call i32 @safe()
  br label %done
done:
  ret i32 0
}

; CHECK-LABEL: define internal i32 @local(
; CHECK-NOT:     personality
; CHECK:         call i32 @throws()
; CHECK-NOT:     landingpad
define internal i32 @local() {
  call i32 @throws()
  ret i32 0
}

; CHECK-LABEL: define i32 @exported(
; CHECK-SAME:    personality ptr @__gcc_personality_v0
; CHECK:         invoke i32 @local(
; CHECK:         landingpad
; CHECK:         store volatile ptr %slot{{[0-9]*}}, ptr @__bough_current
; CHECK-NEXT:    resume
define i32 @exported() {
  call i32 @local()
  ret i32 1
}
