; Whatever the code generator will turn into a call gets a slot, so that the
; time in the library goes to the right place. What it expands in place gets
; none.
; RUN: opt -load-pass-plugin %plugin -verify-each -S %s \
; RUN:   -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower \
; RUN:   | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; CHECK-LABEL: define void @copiesLittle(
; CHECK-NOT:     store {{.*}} @__bough_current
; CHECK:         ret void
define void @copiesLittle(ptr %to, ptr %from) nounwind norecurse {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}

; The counter of the function's own calls also counts this one.
; CHECK-LABEL: define void @copiesMuch(
; CHECK:         store i64
; CHECK-NOT:     store i64
; CHECK:         store volatile ptr {{.*}}, ptr @__bough_current
; CHECK-NEXT:    call void @llvm.memcpy
define void @copiesMuch(ptr %to, ptr %from) nounwind norecurse {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4096, i1 false)
  ret void
}

; This is a call of fmod. As it is conditional, it needs a second counter.
; CHECK-LABEL: define double @remainder(
; CHECK:         getelementptr i8, ptr %block, i64 -32
; CHECK:       divide:
; CHECK:         getelementptr i8, ptr %block, i64 -40
; CHECK:         store volatile ptr {{.*}}, ptr @__bough_current
; CHECK-NEXT:    frem
define double @remainder(double %x, double %y, i1 %wanted) nounwind norecurse {
entry:
  br i1 %wanted, label %divide, label %done, !prof !{!"branch_weights", i32 1, i32 9}
divide:
  %rest = frem double %x, %y
  ret double %rest
done:
  ret double %x
}
