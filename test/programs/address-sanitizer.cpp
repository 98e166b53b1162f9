// Both tools work in one program, and the sanitizer finds nothing in Bough.
#include <cstdio>
#include <thread>
#include <vector>
extern "C" int last(const std::vector<int> &values) { return values.back(); }
extern "C" void work() { std::printf("%d\n", last(std::vector<int>(100, 3))); }
int main() { work(); std::thread(work).join(); }

// REQUIRES: sanitizers
// RUN: %exact "-O0 -fsanitize=address" "-O2 -fsanitize=address,undefined"
// CALLS: main 1
// CALLS: main;work 1
// CALLS: main;work;last 1
// CALLS: work 1
// CALLS: work;last 1
