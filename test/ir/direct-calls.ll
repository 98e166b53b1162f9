; A function that only this module calls takes its slot in a register.
; RUN: echo fun:leftOut > %t.ignore
; RUN: %opt -passes=debugify,strip-nonlinetable-debuginfo,bough-mark,bough-count,bough-lower %s \
; RUN:   -bough-ignore=%t.ignore | FileCheck %s
; A debugger may call one that has full debug information.
; RUN: %opt -passes=debugify,bough-mark,bough-count,bough-lower %s | not grep nest

target triple = "x86_64-pc-linux-gnu"

@escaped = global ptr @pointedTo

; CHECK-LABEL: define internal i32 @local(i32 %0, ptr nest %1)
; CHECK-NOT:     @__bough_current
; CHECK:         %cached = load volatile ptr, ptr %1
define internal i32 @local(i32 %x) nounwind {
  ret i32 %x
}

; CHECK-LABEL: define internal void @pointedTo()
define internal void @pointedTo() nounwind {
  ret void
}

; CHECK-LABEL: define internal void @jumpedTo()
define internal void @jumpedTo() nounwind {
  ret void
}
define void @jumps() nounwind {
  musttail call void @jumpedTo()
  ret void
}

; CHECK-LABEL: define void @measured()
; CHECK:         [[SLOT:%.*]] = getelementptr i8, ptr %block, i64 8
; CHECK-NEXT:    store volatile ptr [[SLOT]], ptr @__bough_current
; CHECK-NEXT:    call i32 @local(i32 1, ptr nest [[SLOT]])
define void @measured() nounwind {
  call i32 @local(i32 1)
  call void @pointedTo()
  ret void
}

; CHECK-LABEL: define void @leftOut()
; CHECK-NEXT:    [[FOUND:%.*]] = load volatile ptr, ptr @__bough_current
; CHECK-NEXT:    call i32 @local(i32 2, ptr nest [[FOUND]])
define void @leftOut() nounwind {
  call i32 @local(i32 2)
  ret void
}
