// Every way to reach code, data and thread-local variables gives the same counts.
// The recursion passes through a library, and so uses all the runtime's variables.
#include <pthread.h>
#include <stdio.h>

_Thread_local int own;
void bounce(void (*back)(int), int depth);

__attribute__((noinline)) static void leaf(void) { own++; }
void descend(int depth) {
  leaf();
  if (depth) bounce(descend, depth - 1);
}
void *worker(void *unused) { descend(2); printf("%d\n", own); return NULL; }

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
  descend(9);
  printf("%d\n", own);
}

// DEFINE: %{emulated} = -femulated-tls
// DEFINE: %{common} = -O2 "-O2 -fno-plt" "-O2 -fPIC -ftls-model=global-dynamic" \
// DEFINE:   "-O0 %{emulated}" "-O2 -fPIE %{emulated}" "-O2 -static %{emulated}" "-O2 -fno-integrated-as %{emulated}" \
// DEFINE:   "-O2 -flto -fuse-ld=lld -Wl,-plugin-opt=-emulated-tls %{emulated}" "-O2 %{emulated} --bough-mode=cost" \
// DEFINE:   "-O2 %{emulated} --bough-mode=sharing"
// DEFINE: %{large} = -mcmodel=large -fno-pic -no-pie -ftls-model=local-exec
// DEFINE: %{aarch64} = %exact %{common} "-O0 %{large}" "-O2 %{large}" "-O2 %{large} --bough-mode=cost" \
// DEFINE:   "-O2 %{large} --bough-mode=sharing" "-O2 -mcmodel=tiny"

// RUN: %if x86_64 %{ %exact %{common} "-O0 %{large}" "-O2 %{large}" "-O2 -mcmodel=large -fPIC" \
// RUN:   "-O2 -mcmodel=large -fPIE -fno-plt --bough-mode=cost" "-O2 -mcmodel=medium -fPIC" \
// RUN:   "-O2 -mcmodel=medium -fno-pic -no-pie" "-O2 -masm=intel %{emulated}" %} %else %{ %{aarch64} %}
// RUN: %if qemu-aarch64 %{ %on-aarch64 %{aarch64} %}
// BUILD: $PLAIN -O2 -c library.c
// BUILD: $CC $FLAGS -pthread main.c library.o -o prog
// CALLS: main 1
// CALLS: main;descend 10
// CALLS: main;descend;leaf 10
// CALLS: worker 1
// CALLS: worker;descend 3
// CALLS: worker;descend;leaf 3

//--- library.c
void bounce(void (*back)(int), int depth) { back(depth); }
