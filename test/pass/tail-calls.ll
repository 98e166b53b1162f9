; Lowering makes up for the tail calls that marking has suspended.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare i32 @other(i32) nounwind

; Self-recursion becomes a loop, in which each round looks its block up again.
; CHECK-LABEL: define void @countDown(
; CHECK:       tailrecurse:
; CHECK:         %block = phi ptr
; CHECK-NOT:     call void @countDown
; CHECK:         br label %tailrecurse
define void @countDown(i32 %n) nounwind {
entry:
  %isZero = icmp eq i32 %n, 0
  br i1 %isZero, label %done, label %again
again:
  %less = sub i32 %n, 1
  call void @countDown(i32 %less)
  ret void
done:
  ret void
}

; Any other tail call has three copies, and the flags of the block choose one.
; CHECK-LABEL: define i32 @forwards(
; CHECK:         getelementptr i8, ptr %block, i64 -4
; The first round of a recursion whose caller is unknown makes a real call.
; CHECK:         store volatile ptr {{.*}}, ptr @__bough_tail_frame
; CHECK-NEXT:    = call i32 @other(
; CHECK-NEXT:    store volatile ptr {{.*}}, ptr @__bough_tail_frame
; CHECK-NEXT:    store volatile ptr %slot, ptr @__bough_current
; Later rounds jump.
; CHECK:         [[RESULT:%.*]] = tail call i32 @other(
; CHECK-NEXT:    ret i32 [[RESULT]]
; Outside a recursion, the function restores the context ID.
; CHECK:         call i32 @other(
; CHECK-NEXT:    store volatile ptr %slot, ptr @__bough_current
define i32 @forwards(i32 %n) nounwind {
  %result = call i32 @other(i32 %n)
  ret i32 %result
}

; CHECK-NOT: disable-tail-calls
