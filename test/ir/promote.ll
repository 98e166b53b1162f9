; A loop that ends with its data counts in a register, and any other in memory.
; RUN: %opt -passes=bough-count %s | FileCheck %s

declare void @llvm.var.annotation.p0.p0(ptr, ptr, ptr, i32, ptr)

; CHECK-LABEL: @walks(
; CHECK:       loop:
; CHECK-NOT:     @llvm.annotation
; CHECK:       exit:
; CHECK:         @llvm.annotation{{.*}}(i64 %
define void @walks(ptr %first) {
entry:
  br label %loop
loop:
  %node = phi ptr [%first, %entry], [%next, %loop]
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 1, ptr null)
  %next = load ptr, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @searches(
; CHECK:       loop:
; CHECK:         @llvm.annotation{{.*}}(i64 1,
; CHECK:       exit:
define void @searches(i64 %seed) {
entry:
  br label %loop
loop:
  %number = phi i64 [%seed, %entry], [%next, %loop]
  call void @llvm.var.annotation.p0.p0(ptr null, ptr null, ptr null, i32 1, ptr null)
  %next = mul i64 %number, %number
  %done = icmp eq i64 %next, 1
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!bough.functions = !{}
