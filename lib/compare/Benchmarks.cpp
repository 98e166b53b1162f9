#include "compare/Benchmarks.h"

#include "abi/Benchmarks.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "compare/Repeats.h"
#include "support/RunProperties.h"
#include "transform/Copier.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace bough {
namespace {

constexpr std::string_view Arguments = abi::ArgumentsPrefix;

bool takesState(const Frame &frame) {
  if (frame.kind != FrameKind::Function ||
      frame.name.find("9benchmark5State") == std::string::npos)
    return false;
  return fullName(frame).find("benchmark::State&") != std::string::npos &&
         !shortName(frame).starts_with("benchmark::");
}

/// Whether a frame is what `for (auto _ : state)` or `while
/// (state.KeepRunning())` calls for each iteration.
bool advancesState(const Frame &frame) {
  return frame.name.starts_with("_ZN9benchmark5State13StateIteratorpp") ||
         frame.name.starts_with("_ZN9benchmark5State11KeepRunningE") ||
         frame.name.starts_with("_ZN9benchmark5State16KeepRunningBatchE");
}

std::vector<ContextId> findTimedLoops(const Profile &profile) {
  Column<FrameId, char> advances;
  for (const Frame &frame : profile.frames())
    advances.push_back(advancesState(frame));
  std::set<ContextId> loops;
  for (ContextId context : profile.contexts())
    if (ContextId loop = profile.parent(context);
        advances[profile.frameId(context)] && loop != Root &&
        profile.frame(loop).kind == FrameKind::Loop)
      loops.insert(loop);
  return {loops.begin(), loops.end()};
}

/// Returns the name of the function that a lambda is written in, which is empty
/// at file scope. Returns none if `name` is not that of a lambda.
std::optional<std::string> scopeOfLambda(const std::string &name) {
  std::size_t at = std::min(name.find("$_"), name.find("'lambda"));
  if (at == std::string::npos)
    return std::nullopt;
  return name.substr(0, std::max<std::size_t>(at, 2) - 2);
}

/// A timed loop, and the benchmark that it belongs to.
struct TimedLoop {
  /// From the loop up to the benchmark's function.
  std::vector<ContextId> path;
  std::string name;
  /// The line of the lambda through which it was registered, if there is one.
  std::uint32_t lambdaLine = 0;
};

/// A benchmark is named for the outermost function that is given the state.
TimedLoop identify(const Profile &profile,
                   const Column<FrameId, std::string> &names, ContextId loop) {
  TimedLoop found;
  std::string arguments;
  std::size_t length = 1;
  for (ContextId context : PathToRoot(profile, loop)) {
    const Frame &frame = profile.frame(context);
    if (frame.name.starts_with(Arguments)) {
      arguments =
          '/' + frame.name.substr(Arguments.size(),
                                  frame.name.size() - Arguments.size() - 1);
      continue;
    }
    found.path.push_back(context);
    if (frame.isScope() || !(found.name.empty() || takesState(frame)))
      continue;
    std::optional<std::string> scope = scopeOfLambda(shortName(frame));
    if (scope)
      found.lambdaLine = frame.line;
    if (scope && !found.name.empty())
      continue;
    length = found.path.size();
    found.name = !scope           ? names[profile.frameId(context)]
                 : scope->empty() ? "lambda"
                                  : "lambda in " + *scope;
  }
  found.path.resize(length);
  if (constexpr std::string_view fixture = "_Benchmark::BenchmarkCase";
      found.name.ends_with(fixture))
    found.name.resize(found.name.size() - fixture.size());
  found.name += arguments;
  return found;
}

class Scaler {
public:
  explicit Scaler(const Profile &profile)
      : Source(profile),
        Calls(profile.self(profile.metric(metrics::Calls.name))),
        Iterations(profile.self(profile.metric(metrics::Iterations.name))),
        Copy(profile, Target, /*keepThreads=*/false) {}

  Profile scale(std::span<const ContextId> loops) && {
    const Column<FrameId, std::string> names = displayNames(Source);
    std::vector<TimedLoop> all;
    std::map<std::string, std::set<std::uint32_t>> lambdas;
    for (ContextId loop : loops) {
      const TimedLoop &found = all.emplace_back(identify(Source, names, loop));
      if (found.lambdaLine != 0)
        lambdas[found.name].insert(found.lambdaLine);
    }
    for (TimedLoop &loop : all) {
      if (const auto &lines = lambdas[loop.name]; loop.lambdaLine != 0)
        loop.name +=
            fmt::format(" #{}", 1 + std::distance(lines.begin(),
                                                  lines.find(loop.lambdaLine)));
      if (!Copy.target(loop.path.front()))
        add(loop);
    }

    for (MetricId metric : Source.metrics().ids()) {
      const MetricDescription &description = Source.description(metric);
      if (description.accuracy != MetricDescription::Accuracy::Exact ||
          description.accumulation != MetricDescription::Accumulation::Total)
        continue;
      MetricId scaled = Target.metric(Source.metrics()[metric]);
      Target.describe(scaled, description);
      for (const auto &[top, benchmark] : Benchmarks)
        copyScaled(benchmark, metric, scaled);
    }
    for (Run &run : Target.metadata().runs)
      run.properties[run_property::Iterations] =
          std::to_string(BenchmarkIterations);
    return std::move(Target).finish();
  }

private:
  struct Benchmark {
    std::vector<ContextId> loops;
    double iterations = 0;
  };

  /// Whether `context` looks like a container that is doubling its capacity.
  /// One that grows from each iteration to the next does so a few dozen times.
  /// What that costs for each iteration depends on where the loop happens to
  /// stop, so it is left out.
  bool isGrowthOfContainer(ContextId context, ContextId loop) const {
    constexpr double MostDoublings = 32;
    double calls = Calls[context];
    return Source.frame(context).system && !Source.frame(context).isScope() &&
           calls <= MostDoublings * Calls[loop] &&
           calls * BenchmarkIterations <= Iterations[loop];
  }

  void add(const TimedLoop &timed) {
    const ContextId loop = timed.path.front();
    // The threads of a run are summed, and the runs are kept apart.
    ThreadId thread = Source.thread(loop);
    if (thread)
      thread = Target.thread({.run = Source.threads()[thread].run});
    ContextId top =
        Target.child(Root, Target.placeholder('[' + timed.name + ']'), thread);
    ContextId parent = top;
    for (std::size_t step = timed.path.size(); step-- > 1;)
      parent =
          Target.child(parent, Copy.frame(Source.frameId(timed.path[step])));
    Copy.keepUnder(loop, parent);
    PreOrder walk(Source, loop);
    for (ContextId context : walk)
      if (isGrowthOfContainer(context, loop))
        walk.skipChildren();
      else
        Copy.keep(context);

    Benchmarks[top].loops.push_back(loop);
    Benchmarks[top].iterations += Iterations[loop];
  }

  void copyScaled(const Benchmark &benchmark, MetricId metric,
                  MetricId scaled) {
    std::map<ContextId, double> sums;
    for (ContextId loop : benchmark.loops)
      for (ContextId context :
           IdRange<ContextId>(loop.index, Source.subtreeEnd(loop).index))
        if (Copy.target(context))
          sums[Copy.target(context)] += Source.self(metric)[context];
    // A sum over runs that cannot be told apart still stands for all of them.
    double runs = Source.thread(benchmark.loops.front())
                      ? 1
                      : countRepeats(Source.metadata());
    for (auto [context, sum] : sums)
      Target.add(context, scaled,
                 std::llround(sum * runs * BenchmarkIterations /
                              benchmark.iterations));
  }

  const Profile &Source;
  const Column<ContextId, Value> &Calls, &Iterations;
  Builder Target;
  Copier Copy;
  std::map<ContextId, Benchmark> Benchmarks;
};

} // namespace

bool isPerBenchmark(const Profile &profile) {
  return std::ranges::any_of(profile.metadata().runs, [](const Run &run) {
    return run.properties.contains(run_property::Iterations);
  });
}

std::optional<Profile> perBenchmark(const Profile &profile) {
  if (isPerBenchmark(profile))
    return profile;
  MetricId iterations = profile.findMetric(metrics::Iterations.name);
  if (!iterations || !profile.findMetric(metrics::Calls.name))
    return std::nullopt;
  std::vector<ContextId> loops = findTimedLoops(profile);
  std::erase_if(loops, [&](ContextId loop) {
    return profile.self(iterations)[loop] <= 0;
  });
  if (loops.empty())
    return std::nullopt;
  return Scaler(profile).scale(loops);
}

} // namespace bough
