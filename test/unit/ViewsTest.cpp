// Crosses every view with every filter, on whole runs and on intervals. Each
// figure has to be what the log of the run says, or else absent.

#include "Simulation.h"
#include "Trees.h"
#include "bough/IO.h"
#include "bough/Merge.h"
#include "bough/Prune.h"
#include "bough/views/Advice.h"
#include "bough/views/Annotate.h"
#include "bough/views/Callers.h"
#include "bough/views/Check.h"
#include "bough/views/Coverage.h"
#include "bough/views/Diff.h"
#include "bough/views/Graph.h"
#include "bough/views/Growth.h"
#include "bough/views/History.h"
#include "bough/views/Info.h"
#include "bough/views/Latency.h"
#include "bough/views/Leaks.h"
#include "bough/views/Locks.h"
#include "bough/views/Loops.h"
#include "bough/views/Mix.h"
#include "bough/views/Patterns.h"
#include "bough/views/Ranks.h"
#include "bough/views/Threads.h"
#include "bough/views/Top.h"
#include "bough/views/Tree.h"
#include "transform/Copier.h"
#include "views/SumRanks.h"

#include <algorithm>
#include <filesystem>
#include <gtest/gtest.h>
#include <numeric>

namespace bough::test {
namespace {

using views::Selection;

struct Filtering {
  Selection selection;
  /// Unless this is zero, the profile is pruned and stored before it is shown.
  std::size_t maxDepth = 0;
};

const Filtering Filterings[] = {
    {},
    {{.focus = {"c"}}},
    {{.focus = {"c", "d"}}},
    {{.ignore = {"c"}}},
    {{.hide = {"a"}}},
    {{.hide = {"b", "c"}}},
    {{.showFrom = {"c"}}},
    {{.thread = "11"}},
    {{.system = SystemFrames::Collapse}},
    {{.system = SystemFrames::Hide}},
    {{.loops = false}},
    {{.depth = 2}},
    {{.split = Split::ByThread}},
    {{.focus = {"b"},
      .ignore = {"e"},
      .hide = {"c"},
      .loops = false,
      .depth = 3}},
    {{}, 2},
};

constexpr std::size_t Visits = 240, Snapshot = 150;

/// By seed, by filtering, and by whether it is of an interval.
class Views
    : public testing::TestWithParam<std::tuple<unsigned, std::size_t, bool>> {
protected:
  void SetUp() override {
    auto [seed, filtering, since] = GetParam();
    log = simulate(seed, Visits);
    selection = Filterings[filtering].selection;
    selection.system = selection.system.value_or(SystemFrames::Show);
    maxDepth = Filterings[filtering].maxDepth;
    seen = std::span(log).subspan(since ? Snapshot : 0);
    profile = profileOf(log);
    if (since)
      profile = subtract(profile, profileOf(std::span(log).first(Snapshot)));
    if (maxDepth > 0)
      profile = parse(stored(prune(profile, {.maxDepth = maxDepth})));
  }

  /// The sum of `amount(visit, place)` over the selected visits.
  Value sum(auto amount) const {
    Value total = 0;
    for (const Visit &visit : seen)
      if (std::optional<Place> place = placeOf(visit, selection, maxDepth))
        total += amount(visit, *place);
    return total;
  }
  Value sumOf(Value Visit::*field) const {
    return sum([&](const Visit &visit, const Place &) { return visit.*field; });
  }
  Value cpuWhere(auto holds) const {
    return sum([&](const Visit &visit, const Place &place) {
      return holds(place.path) ? visit.cpu : 0;
    });
  }

  static Path functionsOn(Path path) {
    std::erase_if(
        path, [](const std::string &name) { return name.ends_with(".loop"); });
    return path;
  }

  void expectRow(const views::View &view, const views::ContextRow &row) const {
    Path path = views::Names(view.profile).path(row.context);
    if (path.back() == "[loops]")
      return;
    EXPECT_EQ(row.self, cpuWhere([&](const Path &it) { return it == path; }));
    EXPECT_EQ(row.inclusive, cpuWhere([&](const Path &it) {
                return it.size() >= path.size() &&
                       std::equal(path.begin(), path.end(), it.begin());
              }));
    if (path.back() != "[pruned]")
      EXPECT_EQ(row.calls, sum([&](const Visit &, const Place &place) {
                  return place.isOwn && place.path == path;
                }));
  }

  void expectEdge(const views::View &view, const CallGraph::Edge &edge) const {
    views::Names names(view.profile);
    Path ends{names[edge.caller], names[edge.callee]};
    EXPECT_EQ(edge.cost, cpuWhere([&](const Path &path) {
                Path functions = functionsOn(path);
                return !std::ranges::search(functions, ends).empty();
              }));
    if (ends[1] != "[pruned]")
      EXPECT_EQ(edge.calls, sum([&](const Visit &visit, const Place &place) {
                  Path path = functionsOn(place.path);
                  return place.isOwn && !visit.isLoop() && path.size() > 1 &&
                         Path(path.end() - 2, path.end()) == ends;
                }));
  }

  bool dropsStacks() const {
    return sum([](const Visit &, const Place &) { return 1; }) <
           std::ssize(seen);
  }

  /// Profiles of the first third, two thirds and all of the visits in view.
  std::vector<Profile> stages() const {
    std::vector<Profile> profiles;
    for (std::size_t thirds : {1, 2, 3})
      profiles.push_back(profileOf(
          log.size() == seen.size()
              ? seen.first(seen.size() * thirds / 3)
              : std::span(log).first(Snapshot + seen.size() * thirds / 3)));
    if (seen.size() < log.size())
      for (Profile &stage : profiles)
        stage = subtract(stage, profileOf(std::span(log).first(Snapshot)));
    return profiles;
  }
  /// The selected CPU time in one of those, from 1 to 3.
  Value cpuOfStage(std::size_t thirds) const {
    return sum([&](const Visit &visit, const Place &) {
      return std::size_t(&visit - seen.data()) < seen.size() * thirds / 3
                 ? visit.cpu
                 : 0;
    });
  }

  std::vector<Visit> log;
  std::span<const Visit> seen; ///< All of the log, or the interval's part.
  Selection selection;
  std::size_t maxDepth = 0;
  Profile profile;
};

INSTANTIATE_TEST_SUITE_P(
    Crossed, Views,
    testing::Combine(testing::Values(1U, 2U),
                     testing::Range<std::size_t>(0, std::size(Filterings)),
                     testing::Bool()));

TEST_P(Views, TreeAndHot) {
  views::Tree tree = views::tree(profile, selection);
  EXPECT_EQ(tree.total, sumOf(&Visit::cpu));
  for (const views::ContextRow &row : tree.rows)
    expectRow(tree, row);
  views::Hot hot = views::hot(profile, selection);
  EXPECT_FALSE(hot.rows.empty());
  for (const views::ContextRow &row : hot.rows)
    expectRow(hot, row);
}

TEST_P(Views, Top) {
  views::Top top = views::top(profile, selection);
  views::Names names(top.profile);
  for (const views::Top::Row &row : top.rows) {
    const std::string &name = names[row.frame];
    EXPECT_EQ(row.cost.self, cpuWhere([&](const Path &path) {
                return functionsOn(path).back() == name;
              }));
    EXPECT_EQ(row.cost.inclusive, cpuWhere([&](const Path &path) {
                return std::ranges::count(path, name) > 0;
              }));
  }
  using By = views::TopOptions::By;
  for (const auto &row : views::top(profile, selection, {By::Line}).rows)
    EXPECT_EQ(row.cost.self, sum([&](const Visit &visit, const Place &) {
                return row.name == "app.c:" + std::to_string(visit.line)
                           ? visit.cpu
                           : 0;
              }));
  for (const auto &row : views::top(profile, selection, {By::Thread}).rows)
    EXPECT_EQ(row.cost.self, sum([&](const Visit &visit, const Place &) {
                return row.name ==
                               (visit.thread ? "[thread 11]" : "[thread 10]")
                           ? visit.cpu
                           : 0;
              }));
}

TEST_P(Views, Loops) {
  views::Loops loops = views::loops(profile, selection);
  views::Names names(loops.profile);
  for (const views::Loops::Row &row : loops.rows) {
    if (names[row.loop] == "[loops]")
      continue;
    auto isOwn = [&](const Place &place) {
      return place.isOwn && place.path.back() == names[row.loop];
    };
    EXPECT_EQ(row.reached, sum([&](const Visit &, const Place &place) {
                return isOwn(place);
              }));
    EXPECT_EQ(row.iterations, sum([&](const Visit &visit, const Place &place) {
                return isOwn(place) ? visit.iterations : 0;
              }));
  }
}

TEST_P(Views, GraphAndCallers) {
  views::Graph graph = views::graph(profile, selection);
  for (const CallGraph::Edge &edge : graph.graph.edges())
    expectEdge(graph, edge);
  views::Callers callers = views::callers(profile, "^[a-e]$", selection);
  for (const views::Callers::Row &row : callers.rows)
    for (const auto *edges : {&row.callers, &row.callees})
      for (const CallGraph::Edge &edge : *edges)
        expectEdge(callers, edge);
}

TEST_P(Views, Info) {
  views::Info info = views::info(profile, selection);
  EXPECT_EQ(info.totals[info.profile.metric("waited")], sumOf(&Visit::waited));
  EXPECT_EQ(bool(info.profile.findMetric("peak")), seen.size() == log.size());
}

TEST_P(Views, Latency) {
  std::map<Path, std::vector<Value>> expected;
  sum([&](const Visit &visit, const Place &place) {
    if (place.isOwn && !visit.isLoop())
      expected[place.path].push_back(visit.duration);
    return 0;
  });
  views::Latency latency = views::latency(profile, selection);
  views::Names names(latency.profile);
  ASSERT_EQ(latency.rows.size(), expected.size());
  for (const views::Latency::Row &row : latency.rows) {
    const std::vector<Value> &durations = expected.at(names.path(row.context));
    EXPECT_EQ(row.calls, std::ssize(durations));
    EXPECT_EQ(row.total, std::reduce(durations.begin(), durations.end()));
    auto [least, most] = std::ranges::minmax(durations);
    // A bound is no wider than the bucket, which here is a factor of two.
    Value slack = row.bounded ? 2 : 1;
    EXPECT_TRUE(row.least <= least && least <= slack * row.least);
    EXPECT_TRUE(most <= row.most && row.most <= slack * most);
    EXPECT_LE(row.most, row.total);
    EXPECT_TRUE(row.least <= row.median && row.p99 <= row.most);
    EXPECT_TRUE(!row.bounded || seen.size() < log.size());
  }
}

TEST_P(Views, Leaks) {
  // An interval has the growth of the contexts that grew.
  std::map<std::tuple<Path, unsigned, Path>, Value> growth;
  sum([&](const Visit &visit, const Place &place) {
    return growth[{place.path, visit.thread, visit.stack}] += visit.held;
  });
  std::map<Path, Value> expected, found;
  for (const auto &[key, bytes] : growth)
    if (bytes > 0)
      expected[std::get<0>(key)] += bytes;
  views::Leaks leaks = views::leaks(profile, selection);
  Value total = 0;
  for (const views::Leaks::Row &row : leaks.program)
    total += found[views::Names(leaks.profile).path(row.context)] = row.bytes;
  EXPECT_EQ(found, expected);
  EXPECT_EQ(leaks.total, total);
}

TEST_P(Views, LocksAndAdvice) {
  views::Locks locks = views::locks(profile, selection);
  EXPECT_EQ(locks.total, sumOf(&Visit::waited));
  std::set<double> shares;
  for (const views::Locks::Contention &row : locks.contention) {
    EXPECT_EQ(row.waits, sum([&](const Visit &visit, const Place &) {
                return visit.lock == row.object;
              }));
    EXPECT_EQ(row.nanos, sum([&](const Visit &visit, const Place &) {
                return visit.lock == row.object ? visit.waited : 0;
              }));
    shares.insert(double(row.nanos) / (row.nanos + sumOf(&Visit::cpu)));
  }
  if (!dropsStacks())
    EXPECT_EQ(locks.deadlocks.size(), 1U);
  EXPECT_EQ(locks.deadlocks.size() + locks.profile.metadata().warnings.size(),
            1U);

  views::Advice advice = views::advise(profile, selection);
  EXPECT_FALSE(advice.findings.empty());
  for (const views::Advice::Finding &finding : advice.findings)
    EXPECT_TRUE(shares.contains(finding.share));
}

TEST_P(Views, Threads) {
  views::Threads threads = views::threads(profile, selection);
  ASSERT_EQ(threads.rows.size(), selection.thread.empty() ? 2U : 1U);
  for (const views::Threads::Row &row : threads.rows) {
    const Thread &thread = threads.profile.threads()[row.thread];
    Value cpu = 0;
    for (const Visit &visit : seen)
      cpu += 10 + visit.thread == thread.tid ? visit.cpu : 0;
    EXPECT_EQ(thread.cpuNanos, cpu);
    EXPECT_DOUBLE_EQ(row.utilisation, double(cpu) / (seen.size() * VisitNanos));
    EXPECT_EQ(row.end, Value(Visits) * VisitNanos);
    EXPECT_EQ(row.waited, sum([&](const Visit &visit, const Place &) {
                return 10 + visit.thread == thread.tid ? visit.waited : 0;
              }));
  }
}

TEST_P(Views, CoverageAndAnnotate) {
  // A count is that of the selected stacks, but zero means that it never ran.
  auto expectCount = [&](Value count, auto isIt) {
    if (count == 0)
      EXPECT_EQ(std::ranges::count_if(seen, isIt), 0);
    else
      EXPECT_EQ(count, sum([&](const Visit &visit, const Place &) {
                  return isIt(visit);
                }));
  };
  auto expectLine = [&](std::uint32_t line, Value count) {
    expectCount(count, [&](const Visit &visit) { return visit.line == line; });
  };
  views::Coverage coverage = views::coverage(profile, selection);
  ASSERT_EQ(coverage.files.size(), 1U);
  const views::Coverage::File &file = coverage.files.front();
  EXPECT_EQ(file.functions.back().name, "f");
  EXPECT_EQ(file.lines.at(13), 0);
  for (const views::Coverage::Function &function : file.functions)
    expectCount(function.calls, [&](const Visit &visit) {
      return visit.stack.back() == function.name;
    });
  for (const auto &[line, count] : file.lines)
    expectLine(line, count);

  std::map<std::uint32_t, Value> executions;
  for (const auto &function : views::annotate(profile, selection).functions)
    for (const auto &[number, line] : function.lines) {
      executions[number] += line.executions.value();
      if (line.executions == 0)
        expectLine(number, 0);
    }
  for (const auto &[line, count] : executions)
    expectLine(line, count);
}

TEST_P(Views, Mix) {
  views::Mix mix = views::mix(profile, selection);
  views::Names names(mix.profile);
  EXPECT_EQ(mix.all.total, sum([](const Visit &, const Place &) { return 3; }));
  for (const views::Mix::Row &row : mix.rows)
    EXPECT_EQ(row.total, sum([&](const Visit &, const Place &place) {
                return functionsOn(place.path).back() == names[row.function]
                           ? 3
                           : 0;
              }));
}

TEST_P(Views, SharingAndPatterns) {
  views::Sharing shared = views::sharing(profile, selection);
  views::Names names(shared.profile);
  for (unsigned reader : {0, 1})
    EXPECT_EQ(shared.program.matrix(2)[1 - reader][reader],
              sum([&](const Visit &visit, const Place &) {
                return visit.thread == reader ? visit.bytesRead : 0;
              }));
  for (const views::Sharing::Context &row : shared.contexts)
    EXPECT_EQ(row.self.bytes, sum([path = names.path(row.context)](
                                      const Visit &visit, const Place &place) {
                return place.path == path ? visit.bytesRead : 0;
              }));
  views::Patterns patterns = views::patterns(profile, selection);
  EXPECT_EQ(patterns.bytes, sumOf(&Visit::bytesRead));
  for (const sharing::LoopPattern &row : patterns.found.loops)
    EXPECT_EQ(row.bytes, sum([&](const Visit &visit, const Place &place) {
                return std::ranges::count(place.path, names[row.loop])
                           ? visit.bytesRead
                           : 0;
              }));
}

TEST_P(Views, DiffCheckAndGrowth) {
  std::vector<Profile> profiles = stages();
  selection.metric = "cpu";
  views::Difference found = views::diff(profiles[1], profiles[2], selection);
  EXPECT_EQ(found.total.before, cpuOfStage(2));
  EXPECT_EQ(found.total.after, cpuOfStage(3));

  views::Scaling scaling =
      views::growth(profiles, selection, {.sizes = {1, 2, 3}});
  for (std::size_t stage : {1, 2, 3}) {
    double cpu = 0;
    for (const Growth::Curve &curve : scaling.growth.curves)
      cpu += curve.values[stage - 1];
    EXPECT_EQ(cpu, cpuOfStage(stage));
  }

  selection.metric = "executions";
  EXPECT_TRUE(
      views::check(profiles[2], profiles[2], selection, {0, 0}).passed());
  EXPECT_FALSE(
      views::check(profiles[1], profiles[2], selection, {0, 0}).passed());
}

TEST_P(Views, RanksAndHistory) {
  namespace fs = std::filesystem;
  fs::path folder = fs::path(testing::TempDir()) /
                    ("bough-views-" + std::to_string(getpid()));
  fs::create_directories(folder);
  std::vector<std::string> paths;
  for (Profile &stage : stages()) {
    stage.metadata().runs[0].startNanos += paths.size();
    save(stage, paths.emplace_back(folder / std::to_string(paths.size())));
  }
  selection.metric = "cpu";
  views::History history = views::history(paths, selection);
  views::Ranks ranks = views::ranks(paths, selection);
  views::Ranks ofSum =
      views::ranks(views::sumRanks(paths),
                   selection.needsThreads() ? Selection() : selection);
  fs::remove_all(folder);

  for (std::size_t stage : {1, 2, 3})
    EXPECT_EQ(history.series.at(0)
                  .commits.at(stage - 1)
                  .figures.at("cpu")
                  .delta.after,
              cpuOfStage(stage));
  EXPECT_EQ(ranks.spreads[Root].inclusive.min, cpuOfStage(1));
  EXPECT_EQ(ranks.spreads[Root].inclusive.max, cpuOfStage(3));

  // What filtering a sum leaves known is what filtering each rank gives.
  if (selection.needsThreads())
    return;
  ASSERT_EQ(ofSum.spreads.size(), ranks.spreads.size());
  for (ContextId context : ranks.spreads.ids())
    for (Spread ContextSpread::*part :
         {&ContextSpread::self, &ContextSpread::inclusive})
      if (const Spread &known = ofSum.spreads[context].*part; known.ranks > 0) {
        EXPECT_EQ(known.min, (ranks.spreads[context].*part).min);
        EXPECT_EQ(known.max, (ranks.spreads[context].*part).max);
      }
}

TEST(TaggedViews, GrowthSumsTagsUnlessAsked) {
  std::vector<Profile> runs;
  for (std::string size : {"10", "20", "40"})
    runs.push_back(
        tree({metrics::Calls}, "[tag a];f " + size + "\n[tag b];f " + size));
  EXPECT_EQ(
      folded(views::growth(runs, {}, {.sizes = {10, 20, 40}}).growth.tree),
      "f 20");
  EXPECT_EQ(folded(views::growth(runs, {.tag = "a"}, {.sizes = {10, 20, 40}})
                       .growth.tree),
            "f 10");
}

TEST(TaggedViews, RanksSumTagsUnlessAsked) {
  Profile job =
      tree({metrics::Calls}, "T1 [tag a];f 1\nT1 [tag b];f 2\nT2 [tag a];f 4");
  Builder builder;
  Copier copier(job, builder, /*keepThreads=*/false);
  for (ThreadId id : job.threads().ids())
    copier.mapThread(
        id,
        builder.thread({.tid = id.index,
                        .properties = {{"rank", std::to_string(id.index)}}}));
  copier.keepAll();
  copier.copyValues();
  job = std::move(builder).finish();
  EXPECT_EQ(folded(views::ranks(job).profile), "f 7");
  EXPECT_EQ(folded(views::ranks(job, {.tag = "a"}).profile), "f 5");
}

} // namespace
} // namespace bough::test
