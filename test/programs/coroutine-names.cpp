// A coroutine's work appears under whoever resumes it, and each resumption is a call.
#include <coroutine>
#include <cstdio>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
struct Transfer : std::suspend_always {
  std::coroutine_handle<> to;
  std::coroutine_handle<> await_suspend(std::coroutine_handle<>) { return to; }
};

static volatile long total;
extern "C" void work() { total = total + 1; }
Task counter() { for (int i = 0; i < 5; i++) { work(); co_await std::suspend_always{}; } }
Task relay(Task &other) { co_await Transfer{{}, other.handle}; }
extern "C" void left(Task &task) { task.handle.resume(); }
extern "C" void right(Task &task) { task.handle.resume(); task.handle.resume(); }

int main() {
  Task task = counter(), other = relay(task);
  left(task), right(task), left(other);
  task.handle.destroy(), other.handle.destroy();
  std::printf("%ld\n", total);
}

// RUN: %exact -O0 -O2 "-O2 -g" "-O2 -flto=thin -fuse-ld=lld"
// BUILD: $CXX $FLAGS -std=c++20 main.cpp -o prog
// CALLS: counter 1
// CALLS: relay 1
// CALLS: left 2
// CALLS: left;counter 1
// CALLS: left;counter;work 1
// CALLS: left;relay 1
// CALLS: left;relay;counter 1
// CALLS: left;relay;counter;work 1
// CALLS: right 1
// CALLS: right;counter 2
// CALLS: right;counter;work 2
