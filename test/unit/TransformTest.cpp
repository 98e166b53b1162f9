#include "Trees.h"
#include "bough/CallGraph.h"
#include "bough/Filter.h"
#include "bough/Merge.h"
#include "bough/Prune.h"

#include <gtest/gtest.h>

namespace bough::test {
namespace {

const std::vector Counts{metrics::Calls, metrics::Iterations, metrics::Cpu};

std::string filtered(std::string_view text, const Filter &options) {
  return folded(filter(parse(text), options));
}

TEST(Filter, HasPprofsMeanings) {
  const char *text = "m 1\nm;a 2\nm;a;x 4\nm;b;x 8\nm;b;x;y 16";
  EXPECT_EQ(filtered(text, {.focus = "x"}), "m;a;x 4, m;b;x 8, m;b;x;y 16");
  EXPECT_EQ(filtered(text, {.ignore = "b"}), "m 1, m;a 2, m;a;x 4");
  EXPECT_EQ(filtered(text, {.showFrom = "x"}), "x 12, x;y 16");
  EXPECT_EQ(filtered(text, {.focus = "x", .ignore = "a|y"}), "m;b;x 8");
  EXPECT_EQ(filtered(text, {.hide = "m|b|x"}), "[hidden] 9, a 6, y 16");
}

TEST(Filter, JoinsWhatHidingMakesEqual) {
  EXPECT_EQ(filtered("r;x;bar;g 1\nr;y;bar;g 1", {.hide = "^[xy]$"}),
            "r;bar;g 2");
}

TEST(Filter, CutsAtADepth) {
  EXPECT_EQ(filtered("main;a;b;c 2", {.depth = 1}), "main 2");
}

TEST(Filter, MovesCostsButNotCalls) {
  Profile profile = tree(Counts, R"(
      main              1  0  1
      main;loop1        1 10  2
      main;loop1;f     10  0  4)");
  Profile hidden = filter(profile, {.hide = "^f$"});
  EXPECT_EQ(folded(hidden, "cpu"), "main 1, main;loop1 6");
  EXPECT_EQ(folded(hidden, "calls"), "main 1, main;loop1 1");
  Profile flat = filter(profile, {.loops = false});
  EXPECT_EQ(folded(flat, "calls"), "main 1, main;f 10");
  EXPECT_EQ(folded(flat, "iterations"), "main 10");
}

TEST(Filter, CollapsesRunsOfSystemFrames) {
  Profile profile = tree({metrics::Calls}, R"(
      main;std::sort 1
      main;std::sort;std::loop 7
      main;std::sort;std::loop;loop1 7
      main;std::sort;std::loop;loop1;compare 90)");
  auto with = [&](SystemFrames system) {
    return folded(filter(profile, {.system = system}));
  };
  EXPECT_EQ(with(SystemFrames::Collapse),
            "main;std::sort 1, main;std::sort;compare 90");
  EXPECT_EQ(with(SystemFrames::Hide), "main;compare 90");
  EXPECT_EQ(with(SystemFrames::CollapseKeepingCounts),
            "main;std::sort 1, main;std::sort;[internals] 7, "
            "main;std::sort;[internals];[loops] 7, main;std::sort;compare 90");
}

TEST(Filter, MatchesNamesNotTheirParametersOrFiles) {
  Profile profile =
      tree({metrics::Calls}, "main@src/main.c;_Z1fSs@src/main.c 1");
  EXPECT_EQ(findFrames(profile, "std::").size(), 0U);
  EXPECT_EQ(findFrames(profile, "main").size(), 1U);
  EXPECT_EQ(findFrames(profile, "main\\.c").size(), 2U);
  EXPECT_EQ(findFrames(profile, "f(std::string)").size(), 1U);
}

TEST(Filter, WarnsOfNoMatchAndRefusesABadPattern) {
  EXPECT_EQ(filter(parse("a 1"), {.focus = "z"}).metadata().warnings,
            std::set<std::string>{"--focus \"z\" matches nothing"});
  EXPECT_EQ(errorOf([] { filtered("a 1", {.hide = "("}); }),
            "bad pattern \"(\": missing ): (");
}

TEST(Threads, CanBePickedSplitOrSummed) {
  Profile profile = tree({metrics::Cpu}, "T1 work 1\nT2 work 2");
  EXPECT_EQ(profile.size(), 3U);
  EXPECT_EQ(sumThreads(profile).size(), 2U);
  EXPECT_EQ(folded(filter(profile, {.thread = "2"})), "work 2");
  EXPECT_EQ(folded(split(profile, Split::ByThread)),
            "[thread 1];work 1, [thread 2];work 2");
}

TEST(Prune, ByEachLimit) {
  Profile profile = parse("m;a 90\nm;a;x 3\nm;b 6\nm;b;y 1");
  auto pruned = [&](const Pruning &how) { return folded(prune(profile, how)); };
  EXPECT_EQ(pruned({.minShare = 0.07}),
            "m;a 90, m;a;[pruned] 3, m;b 6, m;b;[pruned] 1");
  EXPECT_EQ(pruned({.minValue = 8}), "m;[pruned] 7, m;a 90, m;a;[pruned] 3");
  EXPECT_EQ(pruned({.maxDepth = 1}), "m;[pruned] 100");
  EXPECT_EQ(pruned({.maxNodes = 2}), "m;[pruned] 7, m;a 90, m;a;[pruned] 3");
  EXPECT_EQ(
      pruned({.remove = [](const Frame &it, Value) { return it.name == "a"; }}),
      "m;[pruned] 93, m;b 6, m;b;y 1");
}

TEST(Prune, KeepsLoopCountsApartFromCalls) {
  Profile profile = prune(tree(Counts, "m 1 0 9\nm;f 2 0 0\nm;f;loop1 2 50 1"),
                          {.maxDepth = 1});
  EXPECT_EQ(folded(profile, "calls"),
            "m 1, m;[pruned] 2, m;[pruned];[loops] 2");
  EXPECT_EQ(profile.total(profile.metric("calls")), 3);
}

TEST(Prune, AGraphKeepsAFunctionThatIsLightInEachContext) {
  Profile profile = parse("m 80\nm;a;x 9\nm;b;x 9\nm;c 2");
  EXPECT_EQ(folded(pruneFunctions(profile, {.minShare = 0.1})),
            "m 80, m;[pruned] 2, m;[pruned];x 18");
}

TEST(Prune, MakesUpNoCycleAndNoEntry) {
  Profile profile = pruneFunctions(parse("m;a;x 40\nm;b;x 40\nm;b;x;c 9\nz 1"),
                                   {.maxNodes = 2});
  CallGraph graph(profile, MetricId(0));
  EXPECT_TRUE(graph.cycles().empty());
  EXPECT_EQ(graph.criticalPath(),
            (std::vector{frameNamed(profile, "m"), graph.pruned()}));
}

TEST(Merge, RefusesWhatCannotBeSummed) {
  auto error = [](const Profile &a, const Profile &b) {
    return errorOf([&] { merge(std::vector{a, b}); });
  };
  EXPECT_EQ(error(tree({metrics::Cpu}, "a 1"), parse("a 1")),
            "the profiles have no metric in common: one has cpu; another has "
            "samples");
  Profile huge = parse("a 9223372036854775807");
  EXPECT_EQ(error(huge, huge), "the sum of samples overflows 64 bits");
}

TEST(Merge, MatchesLocalFunctionsOfTwoCheckouts) {
  Profile one = tree({metrics::Calls}, R"(
      main@/one/main.c;static init@/one/a/util.c 1
      main@/one/main.c;static init@/one/b/util.c 10)");
  Profile two = tree({metrics::Calls}, R"(
      main@/x/two/main.c;static init@/x/two/a/util.c 2
      main@/x/two/main.c;static init@/x/two/b/util.c 20)");
  EXPECT_EQ(folded(merge(std::vector{two, one})), "main;init 3, main;init 30");
}

TEST(Subtract, LeavesTheInterval) {
  Profile earlier =
      tree({metrics::Calls}, "T1 m 1\nT1 m;setup 1\nT1 m;serve 5");
  Profile later =
      tree({metrics::Calls}, "T1 m 1\nT1 m;setup 1\nT1 m;serve 8\nT2 work 2");
  Profile interval = subtract(later, earlier);
  EXPECT_EQ(folded(interval), "m;serve 3, work 2");
  EXPECT_EQ(interval.frames().size(), 3U);
  EXPECT_EQ(interval.threads().size(), 2U);
  EXPECT_EQ(
      errorOf([&] { subtract(earlier, later); }),
      "the snapshot to subtract is not the earlier one: it has more calls "
      "in serve");
}

TEST(Subtract, CopesWithThreadsThatWereSummedMeanwhile) {
  EXPECT_EQ(folded(subtract(tree({metrics::Calls}, "T0 work 9"),
                            tree({metrics::Calls}, "T5 work 4"))),
            "work 5");
}

TEST(Subtract, RefusesAnotherRun) {
  Profile earlier = parse("a 1"), later = parse("a 2");
  later.metadata().runs[0].startNanos = 7;
  EXPECT_NE(errorOf([&] { subtract(later, earlier); }).find("not snapshots"),
            std::string::npos);
}

} // namespace
} // namespace bough::test
