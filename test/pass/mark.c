// Marks stand at the entry, before the loop and at the start of its body, and the
// loop's number is in the locations of what it holds.
// RUN: clang -O1 -Xclang -disable-llvm-passes -gline-tables-only -S -emit-llvm %s -o - \
// RUN:   | opt -load-pass-plugin %plugin -passes=bough-mark,verify -S | FileCheck %s

__attribute__((const)) int pure(int);
void after(void);

void f(int n) {
  for (int i = 0; i < n; i++)
    pure(i);
  after();
}

// CHECK-LABEL: define {{.*}} @f(
// CHECK:      call void @llvm.var.annotation{{.*}} i32 0, ptr null) [[NOMERGE:#[0-9]+]], !dbg
// CHECK:      call void @llvm.var.annotation{{.*}} i32 0, ptr null) [[NOMERGE]], !dbg [[START:![0-9]+]]
// CHECK-NEXT: br label
// CHECK:      call void @llvm.var.annotation{{.*}} i32 1, ptr null) [[NOMERGE]], !dbg [[START]]
// CHECK:      call i32 @pure({{.*}}) [[PURE:#[0-9]+]], !dbg [[INSIDE:![0-9]+]]
// CHECK:      call void @after() [[NOMERGE]], !dbg [[OUTSIDE:![0-9]+]]
// CHECK:      attributes #0 = {{.*}}"disable-tail-calls"="true"
// CHECK-DAG:  attributes [[NOMERGE]] = { nomerge }
// CHECK-DAG:  attributes [[PURE]] = { nomerge {{.*}} memory(inaccessiblemem: readwrite) }
// CHECK-DAG:  [[F:![0-9]+]] = distinct !DISubprogram(name: "f"
// CHECK-DAG:  [[LOOP:![0-9]+]] = !DILexicalBlockFile(scope: [[F]], file: {{.*}}, discriminator: 2)
// CHECK-DAG:  [[INSIDE]] = !DILocation(line: 11, column: 5, scope: [[LOOP]])
// CHECK-DAG:  [[OUTSIDE]] = !DILocation(line: 12, column: 3, scope: [[F]])
