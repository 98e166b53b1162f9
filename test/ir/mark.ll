; A function, the way into a loop and the start of its body each get a mark, and
; the locations inside the loop name it by a discriminator.
; RUN: %opt -passes=bough-mark %s | FileCheck %s
; RUN: %opt -passes=bough-mark,bough-mark %s | FileCheck %s

target triple = "x86_64-pc-linux-gnu"

declare i1 @more()
declare void @work()

; CHECK:      define void @repeats() #[[#ATTRIBUTES:]]
; CHECK:      entry:
; CHECK-NEXT:   @llvm.var.annotation{{.*}} i32 0,
; CHECK-NEXT:   @llvm.var.annotation{{.*}} i32 0,
; CHECK-NEXT:   br label %while.cond
; CHECK:      while.body:
; CHECK-NEXT:   @llvm.var.annotation{{.*}} i32 1,
; CHECK-NEXT:   call void @work(){{.*}} !dbg ![[#WORK:]]
; CHECK:      while.end:
; CHECK-NEXT:   ret void
; CHECK:      attributes #[[#ATTRIBUTES]] = {{.*}}"disable-tail-calls"="true"
; CHECK-DAG:  ![[#WORK]] = !DILocation(line: 3, column: 5, scope: ![[#SCOPE:]])
; CHECK-DAG:  ![[#SCOPE]] = !DILexicalBlockFile({{.*}} discriminator: 2)
define void @repeats() !dbg !3 {
entry:
  br label %while.cond, !dbg !4
while.cond:
  %again = call i1 @more(), !dbg !5
  br i1 %again, label %while.body, label %while.end, !dbg !4
while.body:
  call void @work(), !dbg !6
  br label %while.cond, !dbg !4, !llvm.loop !9
while.end:
  ret void, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "repeats.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "repeats", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, column: 3, scope: !3)
!5 = !DILocation(line: 2, column: 10, scope: !3)
!6 = !DILocation(line: 3, column: 5, scope: !3)
!7 = !DILocation(line: 3, column: 10, scope: !3)
!8 = !DILocation(line: 4, column: 1, scope: !3)
!9 = distinct !{!9, !4, !7}
