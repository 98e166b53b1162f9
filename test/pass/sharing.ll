; The sharing mode checks the accesses that another thread may see. The target
; is AArch64, where the checks are IR and not assembly.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s -bough-mode=sharing \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "aarch64-unknown-linux-gnu"

@table = constant i64 7

; CHECK-LABEL: define i64 @private(
; CHECK-NOT:     __bough_sharing
; CHECK:         ret i64
define i64 @private() nounwind {
  %local = alloca i64
  %value = load i64, ptr @table
  store i64 %value, ptr %local
  ret i64 %value
}

; A write is noted before another thread can see it.
; CHECK-LABEL: define void @writes(
; CHECK:       sharing.slow:
; CHECK:         call preserve_mostcc void @__bough_sharing_write(ptr %shared, i64 8,
; CHECK:       sharing.done:
; CHECK-NEXT:    store i64 1, ptr %shared
define void @writes(ptr %shared) nounwind {
  store i64 1, ptr %shared
  ret void
}

; An atomic read is noted afterwards, so that it follows the write that it saw.
; CHECK-LABEL: define i64 @acquires(
; CHECK:         load atomic i64, ptr %flag
; CHECK:         call preserve_mostcc void @__bough_sharing_read(ptr %flag, i64 8,
define i64 @acquires(ptr %flag) nounwind {
  %value = load atomic i64, ptr %flag acquire, align 8
  ret i64 %value
}

; A sweep is noted once before its loop, and inside only if it is short.
; CHECK-LABEL: define void @fills(
; CHECK:         icmp uge i64 [[BYTES:%.*]], 64
; CHECK:         call preserve_mostcc void @__bough_sharing_write(ptr {{%.*}}, i64 [[BYTES]],
; CHECK:       loop:
; CHECK:         call preserve_mostcc void @__bough_sharing_write(ptr %element, i64 8,
define void @fills(ptr %array, i64 %size) nounwind {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr inbounds i64, ptr %array, i64 %index
  store i64 %index, ptr %element
  %next = add nuw i64 %index, 1
  %done = icmp eq i64 %next, %size
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The attribute that kept loads from being speculated is gone again.
; CHECK-NOT: sanitize_thread
