#include "sharing/Structure.h"

#include <algorithm>

namespace bough::sharing {
namespace {

using Graph = std::vector<std::vector<char>>;

/// What is left of each pair's traffic once the way back is taken off. A pair
/// that gives about as much as it takes, as in a stencil, has none.
Matrix netFlow(const Matrix &matrix) {
  constexpr double LeastExcess = 0.2;
  const std::vector<unsigned> active = matrix.activeThreads(/*trifle=*/0.004);
  Matrix net(matrix.size());
  for (unsigned from : active)
    for (unsigned to : active) {
      const Value forth = matrix[from][to], back = matrix[to][from];
      if (forth - back > LeastExcess * (forth + back))
        net[from][to] = forth - back;
    }
  return net;
}

/// Who is upstream of whom, by the flows that matter to one of their ends.
Graph reachability(const Matrix &net) {
  constexpr double LeastShare = 0.2;
  const std::size_t size = net.size();
  std::vector<Value> mostOut(size), mostIn(size);
  for (unsigned from = 0; from < size; ++from)
    for (unsigned to = 0; to < size; ++to) {
      mostOut[from] = std::max(mostOut[from], net[from][to]);
      mostIn[to] = std::max(mostIn[to], net[from][to]);
    }
  Graph reaches(size, std::vector<char>(size));
  for (unsigned from = 0; from < size; ++from)
    for (unsigned to = 0; to < size; ++to)
      reaches[from][to] =
          net[from][to] > LeastShare * std::min(mostOut[from], mostIn[to]);
  for (unsigned via = 0; via < size; ++via)
    for (auto &row : reaches)
      if (row[via])
        for (unsigned to = 0; to < size; ++to)
          row[to] |= reaches[via][to];
  return reaches;
}

/// Peels off, again and again, the threads that have no other upstream. Those
/// in a cycle come off together.
std::vector<Stage> layers(const Matrix &net) {
  const Graph reaches = reachability(net);
  std::vector<unsigned> left;
  for (unsigned thread = 0; thread < net.size(); ++thread)
    if (net.load(thread))
      left.push_back(thread);
  std::vector<Stage> stages;
  while (!left.empty()) {
    std::vector<unsigned> &first = stages.emplace_back().threads, later;
    for (unsigned thread : left) {
      const bool waits = std::ranges::any_of(left, [&](unsigned other) {
        return reaches[other][thread] && !reaches[thread][other];
      });
      (waits ? later : first).push_back(thread);
    }
    left = std::move(later);
  }
  return stages;
}

Value between(const Matrix &matrix, const Stage &from, const Stage &to) {
  Value sum = 0;
  for (unsigned writer : from.threads)
    for (unsigned reader : to.threads)
      sum += matrix[writer][reader];
  return sum;
}

/// The stages of `matrix`, or none if it is no pipeline.
std::vector<Stage> stagesOf(const Matrix &matrix) {
  // These leave room for a stage to read what was written several stages before
  // it.
  constexpr double LeastToNext = 0.35, LeastForward = 0.55, MostBypassing = 0.1;
  const Matrix net = netFlow(matrix.withoutTrickles());
  std::vector<Stage> stages = layers(net);
  // Two stages of several threads are a broadcast, a gather or an exchange.
  if (stages.size() < 3 &&
      (stages.size() < 2 || matrix.activeThreads().size() > 2))
    return {};
  Value toNext = 0, forward = 0, bypassing = 0;
  for (std::size_t at = 0; at + 1 < stages.size(); ++at) {
    toNext += between(matrix, stages[at], stages[at + 1]);
    for (std::size_t later = at + 1; later < stages.size(); ++later)
      forward += between(net, stages[at], stages[later]);
    // In a reduction tree, unlike a pipeline, some threads send nothing to the
    // next level and skip it.
    for (unsigned thread : stages[at].threads)
      if (!between(net, {{thread}}, stages[at + 1]))
        bypassing += net.produced(thread);
  }
  if (toNext < LeastToNext * matrix.total() ||
      forward < LeastForward * matrix.total() ||
      bypassing > MostBypassing * forward)
    return {};
  return stages;
}

void measureVolumes(Pipeline &pipeline, const Matrix &matrix) {
  std::vector<Stage> &stages = pipeline.stages;
  double forward = 0, all = 0;
  for (std::size_t from = 0; from < stages.size(); ++from)
    for (std::size_t to = 0; to < stages.size(); ++to) {
      const Value bytes = between(matrix, stages[from], stages[to]);
      all += bytes;
      forward += to > from ? bytes : 0;
      if (to == from + 1)
        stages[from].bytesToNext = bytes;
    }
  pipeline.forwardShare = forward / all;
}

void measureBalance(Pipeline &pipeline, std::span<const Value> cpuNanos) {
  double nanos = 0, threads = 0;
  for (Stage &stage : pipeline.stages) {
    for (unsigned thread : stage.threads)
      stage.cpuNanos += cpuNanos[thread];
    nanos += stage.cpuNanos;
    threads += stage.threads.size();
  }
  if (!std::ranges::all_of(pipeline.stages, &Stage::cpuNanos))
    return;
  const auto slowest =
      std::ranges::max_element(pipeline.stages, {}, &Stage::nanosPerThread);
  pipeline.bottleneck = slowest - pipeline.stages.begin();
  pipeline.balance = nanos / threads / slowest->nanosPerThread();
}

} // namespace

std::optional<Pipeline> findPipeline(const Traffic &traffic,
                                     std::span<const Value> cpuNanos) {
  const std::size_t threads = cpuNanos.size();
  const Matrix data = traffic.matrix(threads, Control | Setup);
  Pipeline pipeline{stagesOf(data)};
  // A main thread that prepares the input and checks the output makes a
  // pipeline look like a ring. So try again without its serial traffic.
  if (pipeline.stages.empty())
    if (const Matrix inner = traffic.matrix(threads, Control | Setup | Serial);
        inner.total() > data.total() / 5)
      pipeline.stages = stagesOf(inner);
  // One last handover among many threads that take turns is no pipeline.
  std::size_t members = 0;
  for (const Stage &stage : pipeline.stages)
    members += stage.threads.size();
  if (2 * members <= traffic.matrix(threads, Setup).activeThreads().size())
    return std::nullopt;
  measureVolumes(pipeline, traffic.matrix(threads));
  measureBalance(pipeline, cpuNanos);
  return pipeline;
}

} // namespace bough::sharing
