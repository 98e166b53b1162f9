#include <benchmark/benchmark.h>
#include <numeric>
#include <vector>

#ifndef PASSES
#define PASSES 1
#endif

static long sum(const std::vector<int> &values) {
  benchmark::ClobberMemory();
  return std::accumulate(values.begin(), values.end(), 0L);
}

static void Sum(benchmark::State &state) {
  std::vector<int> values(state.range(0), 3);
  for (auto _ : state)
    for (int pass = 0; pass < (state.range(0) < 100 ? PASSES : 1); ++pass)
      benchmark::DoNotOptimize(sum(values));
}
BENCHMARK(Sum)->Arg(16)->Arg(4096);

static void Count(benchmark::State &state) {
  while (state.KeepRunning())
    for (int step = 0; step < 50; ++step)
      benchmark::DoNotOptimize(step);
}
BENCHMARK(Count)->Threads(2);

struct Shop : benchmark::Fixture {};
BENCHMARK_DEFINE_F(Shop, Fill)(benchmark::State &state) {
  for (auto _ : state) {
    std::vector<int> values(state.range(0) * state.range(1), 7);
    benchmark::DoNotOptimize(values.data());
  }
}
BENCHMARK_REGISTER_F(Shop, Fill)->Args({8, 32});

static void Repeat(benchmark::State &state, int times) {
  for (auto _ : state)
    for (int step = 0; step < times; ++step)
      benchmark::DoNotOptimize(step);
}
#ifdef ADDED
BENCHMARK_CAPTURE(Repeat, many, 900);
#endif
BENCHMARK_CAPTURE(Repeat, few, 10);
BENCHMARK_CAPTURE(Repeat, some, 90);

static void Push(benchmark::State &state) {
  std::vector<int> values;
  for (auto _ : state)
    values.push_back(1);
  benchmark::DoNotOptimize(values.data());
}
BENCHMARK(Push);

BENCHMARK_MAIN();
