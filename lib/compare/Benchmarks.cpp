#include "compare/Benchmarks.h"

#include "abi/Benchmarks.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "compare/Repeats.h"
#include "transform/Copier.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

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

class Scaler {
public:
  explicit Scaler(const Profile &profile)
      : Source(profile), Names(displayNames(profile)),
        Iterations(profile.metric(metrics::Iterations.name)),
        Copy(profile, Target, /*keepThreads=*/false) {}

  Profile scale(std::span<const ContextId> loops) && {
    for (ContextId loop : loops)
      if (Source.self(Iterations)[loop] > 0 && !Copy.target(loop))
        add(loop);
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
    return std::move(Target).finish();
  }

private:
  struct Benchmark {
    std::vector<ContextId> loops;
    double iterations = 0;
  };

  /// A benchmark is named for the outermost function that is given the state.
  void add(ContextId loop) {
    std::vector<ContextId> path;
    std::string name, arguments;
    std::size_t length = 1;
    for (ContextId context : PathToRoot(Source, loop)) {
      const Frame &frame = Source.frame(context);
      if (frame.name.starts_with(Arguments)) {
        arguments =
            '/' + frame.name.substr(Arguments.size(),
                                    frame.name.size() - Arguments.size() - 1);
        continue;
      }
      path.push_back(context);
      if (takesState(frame) || (name.empty() && !frame.isScope())) {
        length = path.size();
        name = Names[Source.frameId(context)];
      }
    }
    if (constexpr std::string_view fixture = "_Benchmark::BenchmarkCase";
        name.ends_with(fixture))
      name.resize(name.size() - fixture.size());

    // The threads of a run are summed, and the runs are kept apart.
    ThreadId thread = Source.thread(loop);
    if (thread)
      thread = Target.thread({.run = Source.threads()[thread].run});
    ContextId top = Target.child(
        Root, Target.placeholder(fmt::format("[{}{}]", name, arguments)),
        thread);
    ContextId parent = top;
    for (std::size_t step = length; step-- > 1;)
      parent = Target.child(parent, Copy.frame(Source.frameId(path[step])));
    Copy.keepUnder(loop, parent);
    for (ContextId context : PreOrder(Source, loop))
      Copy.keep(context);

    Benchmarks[top].loops.push_back(loop);
    Benchmarks[top].iterations += Source.self(Iterations)[loop];
  }

  void copyScaled(const Benchmark &benchmark, MetricId metric,
                  MetricId scaled) {
    std::map<ContextId, double> sums;
    for (ContextId loop : benchmark.loops)
      for (ContextId context :
           IdRange<ContextId>(loop.index, Source.subtreeEnd(loop).index))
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
  const Column<FrameId, std::string> Names;
  const MetricId Iterations;
  Builder Target;
  Copier Copy;
  std::map<ContextId, Benchmark> Benchmarks;
};

} // namespace

std::optional<Profile> perBenchmark(const Profile &profile) {
  std::vector<ContextId> loops = findTimedLoops(profile);
  if (loops.empty() || !profile.findMetric(metrics::Iterations.name))
    return std::nullopt;
  return Scaler(profile).scale(loops);
}

} // namespace bough
