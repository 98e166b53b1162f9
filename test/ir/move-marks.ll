; In the cost mode, marks leave the blocks that only they would keep.
; RUN: %opt -passes=bough-move-marks %s | FileCheck %s
; RUN: %opt -passes=bough-move-marks,simplifycfg,bough-count %s \
; RUN:   | FileCheck %s --check-prefix=COUNTED

declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
declare i1 @more()

; An iteration is 1, and 33 undoes one.
; CHECK-LABEL: @latch(
; CHECK:      entry:
; CHECK-NEXT:   @llvm.var.annotation{{.*}} i32 33,
; CHECK:      header:
; CHECK-NEXT:   @llvm.var.annotation{{.*}} i32 1,
; CHECK:      latch:
; CHECK-NEXT:   br
define void @latch() {
entry:
  br label %header
header:
  %again = call i1 @more()
  br i1 %again, label %latch, label %exit
latch:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 1, ptr null)
  br label %header
exit:
  ret void
}

; The negation is there only for the mark, so the inliner must not charge for it.
; CHECK-LABEL: @arm(
; CHECK:        [[TAKEN:%.*]] = xor i1 %c, true
; CHECK-NEXT:   @llvm.annotation.i1.p0(i1 [[TAKEN]], {{.*}}) [[REFUND:#[0-9]+]]
; CHECK:      arm:
; CHECK-NEXT:   add
; COUNTED-LABEL: @arm(
; COUNTED:      [[AMOUNT:%.*]] = zext i1
; COUNTED-NEXT: @llvm.annotation.i64.p0(i64 [[AMOUNT]],
; COUNTED:      select
define i32 @arm(i1 %c, i32 %x) {
entry:
  br i1 %c, label %join, label %arm
arm:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  %more = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %x, %entry ], [ %more, %arm ]
  ret i32 %result
}

; The plain build keeps this block too.
; CHECK-LABEL: @effect(
; CHECK:      arm:
; CHECK-NEXT:   @llvm.var.annotation
define void @effect(i1 %c, ptr %p) {
entry:
  br i1 %c, label %arm, label %join
arm:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  store volatile i32 1, ptr %p
  br label %join
join:
  ret void
}

; CHECK: attributes [[REFUND]] = {{.*}}"call-inline-cost"="-5"

!bough.functions = !{}
