// RUN: %scratch && bough-c++ -O2 -std=c++20 %s -o prog && bough record --with locks -- ./prog
// RUN: bough locks --json | %expect 'not it["deadlocks"]' \
// RUN:     '{(r["kind"], r["object"]) for r in it["locks"]} >= {("mutex", "busy"), ("read lock", "table"), ("condition", "changed"), ("join", ""), ("sleep", ""), ("I/O", "")}' \
// RUN:     'next(r for r in it["locks"] if r["object"] == "busy")["waits"] == 1' \
// RUN:     '"blocked" in next(r for r in it["locks"] if r["object"] == "busy")["contexts"][0]["path"]' \
// RUN:     'next(r for r in it["locks"] if r["kind"] == "sleep")["waited"] >= 4 * 150e6' \
// RUN:     '[sorted(s["held"] for s in c["steps"]) for c in it["cycles"]] == [["a", "b"]]'
// RUN: bough advise | grep -A2 contended-lock | grep 'for mutex busy'

// RUN: bough record -- ./prog && not bough locks 2>&1 | grep 'record --with locks'
// RUN: bough threads --json | %expect 'len(t := it["threads"]) == 3' \
// RUN:     '[x["name"] for x in t] == ["prog", "helper", "helper"]' \
// RUN:     '"creator" not in t[0] and t[1]["creator"] == t[0]["tid"] and t[2]["creator"] == t[1]["tid"]' \
// RUN:     't[0]["start"] <= t[1]["start"] <= t[2]["start"] <= t[2]["end"] <= t[1]["end"] <= t[0]["end"]' \
// RUN:     '0 < t[0]["utilisation"] < 1'
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <unistd.h>

std::mutex busy, state, a, b, c, d, gate;
std::shared_mutex table;
std::condition_variable changed;
std::atomic<int> stage;
bool ready;
int ends[2];

void blocked() {
  pthread_setname_np(pthread_self(), "helper");
  std::thread([] {}).join();
  stage = 1;
  busy.lock(), busy.unlock();
}

void helper() {
  blocked();
  stage = 2;
  table.lock_shared(), table.unlock_shared();
  std::unique_lock lock(state);
  stage = 3;
  changed.wait(lock, [] { return ready; });
  char byte;
  stage = 4;
  (void)!read(ends[0], &byte, 1);
  usleep(150000);
}

void both(std::mutex &first, std::mutex &second) {
  first.lock(), second.lock(), second.unlock(), first.unlock();
}
void after(int wanted) {
  while (stage < wanted)
    std::this_thread::yield();
  usleep(150000);
}

int main() {
  (void)!pipe(ends);
  busy.lock(), table.lock();
  std::thread thread(helper);
  after(1), busy.unlock();
  after(2), table.unlock();
  after(3), state.lock(), ready = true, state.unlock(), changed.notify_one();
  after(4), (void)!write(ends[1], "x", 1);
  thread.join();
  both(a, b), both(b, a);
  gate.lock(), both(c, d), both(d, c), gate.unlock();
}
