; Marks that always run together share a counter, and likely ones follow from others.
; RUN: %opt -passes=bough-count %s | FileCheck %s

declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)
declare void @may_exit()
declare void @returns() nounwind willreturn

; CHECK-LABEL: @diamond(
; CHECK:      entry:
; CHECK-NEXT:   @llvm.annotation{{.*}}(i64 1, ptr null, ptr null, i32 0)
; CHECK:      then:
; CHECK-NEXT:   @llvm.annotation{{.*}}(i64 1, ptr null, ptr null, i32 1)
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @diamond(i1 %c) {
entry:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  br i1 %c, label %then, label %join
then:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  call void @returns()
  br label %join
join:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  ret void
}

; CHECK-LABEL: @call_on_one_path(
; CHECK:      entry:
; CHECK-NEXT:   @llvm.annotation{{.*}} i32 2)
; CHECK:      join:
; CHECK-NEXT:   @llvm.annotation{{.*}} i32 3)
define void @call_on_one_path(i1 %c) {
entry:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  br i1 %c, label %then, label %join
then:
  call void @may_exit()
  br label %join
join:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  ret void
}

; A loop that polls may never end, and keeps its counter in memory.
; CHECK-LABEL: @polls(
; CHECK:      entry:
; CHECK-NEXT:   @llvm.annotation{{.*}} i32 4)
; CHECK:      loop:
; CHECK-NEXT:   @llvm.annotation{{.*}}(i64 1, ptr null, ptr null, i32 5)
; CHECK:      exit:
; CHECK-NEXT:   @llvm.annotation{{.*}} i32 6)
define void @polls(ptr %flag) {
entry:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  br label %loop
loop:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 1, ptr null)
  %done = load volatile i1, ptr %flag
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  ret void
}

; CHECK-LABEL: @likely_side(
; CHECK:      entry:
; CHECK-NEXT:   @llvm.annotation{{.*}} i32 [[#ENTRY:]])
; CHECK:      likely:
; CHECK-NEXT:   br
; CHECK:      unlikely:
; CHECK-NEXT:   @llvm.annotation{{.*}} i32 [[#ENTRY+1]])
define void @likely_side(i1 %c) {
entry:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  br i1 %c, label %likely, label %unlikely, !prof !{!"branch_weights", i32 9, i32 1}
likely:
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 0, ptr null)
  br label %join
unlikely:
  br label %join
join:
  ret void
}

!bough.functions = !{}
