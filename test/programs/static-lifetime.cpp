// Static constructors and destructors, atexit after main returns, and thread_local destructors.
#include <cstdio>
#include <cstdlib>
#include <pthread.h>

static long total;

extern "C" {
void leaf() { total++; }
void global_up() { leaf(); }
void global_down() { leaf(); }
void local_up() { leaf(); }
void local_down() { leaf(); }
void tls_up() { leaf(); }
void tls_down() { leaf(); }
void at_end() { leaf(); }
__attribute__((constructor(101))) void earliest() { leaf(); }
__attribute__((destructor(101))) void latest() {
  leaf();
  std::printf("total %ld\n", total);
}
}

struct Global { Global() { global_up(); } ~Global() { global_down(); } };
struct Local { Local() { local_up(); } ~Local() { local_down(); } };
struct PerThread { PerThread() { tls_up(); } ~PerThread() { tls_down(); } };
Global first, second;

extern "C" {
void use_local() { static Local local; }
void use_tls() { thread_local PerThread state; }
void *worker(void *) { use_tls(); use_tls(); return nullptr; }
}

int main() {
  std::atexit(at_end);
  use_local();
  use_local();
  use_tls();
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    pthread_create(&thread, nullptr, worker, nullptr);
    pthread_join(thread, nullptr);
  }
}

// RUN: %exact
// BUILD: $CXX $FLAGS -pthread main.cpp -o prog
// CALLS: at_end 1
// CALLS: at_end;leaf 1
// CALLS: earliest 1
// CALLS: earliest;leaf 1
// CALLS: global_down 2
// CALLS: global_down;leaf 2
// CALLS: global_up 2
// CALLS: global_up;leaf 2
// CALLS: latest 1
// CALLS: latest;leaf 1
// CALLS: local_down 1
// CALLS: local_down;leaf 1
// CALLS: main 1
// CALLS: main;use_local 2
// CALLS: main;use_local;local_up 1
// CALLS: main;use_local;local_up;leaf 1
// CALLS: main;use_tls 1
// CALLS: main;use_tls;tls_up 1
// CALLS: main;use_tls;tls_up;leaf 1
// CALLS: tls_down 4
// CALLS: tls_down;leaf 4
// CALLS: worker 3
// CALLS: worker;use_tls 6
// CALLS: worker;use_tls;tls_up 3
// CALLS: worker;use_tls;tls_up;leaf 3
