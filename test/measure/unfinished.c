// A wait counts before it ends: in a running process, at its exit and after it is killed.
// RUN: %scratch && bough-cc -O2 %s -o prog
// DEFINE: %{until} = for try in $(seq 600); do test -e stuck && break; sleep 0.1; done
// DEFINE: %{gate} = (gate := next(r for r in it["locks"] if r["object"] == "gate"))

// RUN: bough record --with locks -- ./prog exit
// RUN: bough locks --json | %expect '%{gate}["waits"] == 1 and gate["waited"] >= 300e6' \
// RUN:     'row(it["waiting"], "waiter")["waited"] == gate["waited"]'
// RUN: bough locks | grep 'waits for mutex gate, .* so far'

// All threads wait in silence, so only `bough record` can tell when they were killed.
// RUN: rm stuck && bough record --with locks -- sh -c './prog hang & until test -e stuck; do sleep 0.1; done; sleep 2; kill -9 $!; wait'
// RUN: bough locks --json 2> warnings | %expect '%{gate}["waited"] >= 1e9'
// RUN: not grep 'last sign of life' warnings

// An interval holds only its own part of a wait, and a copy of a recording stands still.
// RUN: rm stuck; env BOUGH_OUTPUT=out BOUGH_WITH=locks LD_PRELOAD=%build/lib/bough/libbough_locks.so ./prog hang & \
// RUN:   %{until}; sleep 1; date +%%s%%N > from; bough merge out -o then.bough || true; \
// RUN:   cp -r out copy; sleep 0.3; bough merge out -o now.bough || true; date +%%s%%N > to; \
// RUN:   bough locks --json copy > copied || true; kill -9 $!; wait
// RUN: bough locks --json then.bough | %expect '%{gate}["waited"] >= 1.3e9'
// RUN: bough locks --json now.bough --since then.bough | %expect '%{gate}["waits"] == 0' \
// RUN:     '300e6 <= gate["waited"] <= int(open("to").read()) - int(open("from").read())'
// RUN: bough locks --json out 2> warnings > killed && grep 'last sign of life' warnings
// RUN: %expect 'it["locks"] == json.load(open("copied"))["locks"]' < killed
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

void *waiter(void *unused) {
  pthread_mutex_lock(&gate);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  pthread_mutex_lock(&gate);
  pthread_create(&thread, NULL, waiter, NULL);
  // glibc sets the word to 2 once a thread waits for the mutex.
  while (__atomic_load_n(&gate.__data.__lock, __ATOMIC_RELAXED) != 2)
    usleep(1000);
  usleep(300000);
  creat("stuck", 0666);
  if (strcmp(argv[1], "hang") == 0)
    pthread_join(thread, NULL);
}
