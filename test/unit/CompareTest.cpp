#include "Trees.h"
#include "bough/Check.h"
#include "bough/Growth.h"
#include "bough/Merge.h"
#include "support/Text.h"

#include <cmath>
#include <gtest/gtest.h>

namespace bough::test {
namespace {

const std::vector Counts{metrics::Calls, metrics::Iterations};
const std::vector Sampled{metrics::Cpu, metrics::Samples};

std::string causes(const Profile &before, const Profile &after,
                   const std::string &metric) {
  constexpr const char *kindNames[] = {"self", "executed", "spread", "new",
                                       "removed"};
  Diff diff(before, after);
  std::vector<std::string> found;
  for (const auto &[context, kind, delta] : diff.causes({metric}).greatest)
    found.push_back(pathOf(diff.tree(), context) + ' ' + kindNames[int(kind)] +
                    ' ' + std::to_string(delta.change()));
  for (const Move &move : diff.moves())
    found.push_back(pathOf(diff.tree(), move.from) +
                    (move.renamed ? " renamed " : " moved ") +
                    pathOf(diff.tree(), move.to));
  return join(found, ", ");
}

std::string causes(std::string_view before, std::string_view after) {
  return causes(parse(before), parse(after), "samples");
}

TEST(Diff, NamesTheCauseAndNotItsAncestors) {
  EXPECT_EQ(causes("m;a;b;c 100\nm;z 1", "m;a;b;c 200\nm;z 1"),
            "m;a;b;c self 100");
  EXPECT_EQ(causes("m;a 10\nm;b 30", "m;a 30\nm;b 10"),
            "m;a self 20, m;b self -20");
  EXPECT_EQ(causes("m 1", "m 1\nm;n;x 5\nm;n;y 6"), "m;n new 11");
}

TEST(Diff, BlamesTheCallThatBecameMoreFrequent) {
  std::vector both{metrics::Calls, metrics::Wall};
  EXPECT_EQ(causes(tree(both, "m 1 0\nm;f 10 0\nm;f;g 50 900"),
                   tree(both, "m 1 0\nm;f 20 0\nm;f;g 100 1800"), "wall"),
            "m;f executed 900");
}

TEST(Diff, ComparesWhatMovedWithItsFormerSelf) {
  EXPECT_EQ(causes("m;a 1\nm;a;f;x 50\nm;a;f;y 9\nm;b 1",
                   "m;a 1\nm;b 1\nm;b;f;x 70\nm;b;f;y 9"),
            "m;b;f;x self 20, m;a;f moved m;b;f");
  EXPECT_EQ(causes("m;wrap 2\nm;wrap;f;x 50", "m;f;x 50"),
            "m;wrap removed -2, m;wrap;f moved m;f");
}

TEST(Diff, FollowsTheLoopsOfARenamedFunction) {
  EXPECT_EQ(causes(tree(Counts, "m;old 1 0\nm;old;loop1 1 90"),
                   tree(Counts, "m;young 1 0\nm;young;loop1 1 90"),
                   "iterations"),
            "m;old renamed m;young");
}

TEST(Diff, MatchesAcrossFoldersButNotAcrossFiles) {
  auto build = [](const std::string &folder, const std::string &first,
                  const std::string &second) {
    return tree({metrics::Calls}, "main@" + folder + "/main.c;static init@" +
                                      folder + first + " 1\nmain;static init@" +
                                      folder + second + " 9");
  };
  Profile one = build("/one", "/a/util.c", "/b/util.c");
  EXPECT_EQ(causes(one, build("/x/two", "/a/util.c", "/b/util.c"), "calls"),
            "");
  EXPECT_EQ(causes(one, build("/x/two", "/b/util.c", "/a/util.c"), "calls"),
            "main;init executed 8, main;init executed -8");
}

TEST(Diff, IgnoresTheNumbersOfLambdasAndClones) {
  EXPECT_EQ(causes("_ZZ4mainENK3$_8clEv 1\n_ZZ4mainENK3$_9clEv 2\nf.llvm.1 3",
                   "_ZZ4mainENK3$_9clEv 1\n_ZZ4mainENK4$_10clEv 2\nf.llvm.7 3"),
            "");
}

TEST(Diff, CallsSampledTimeChangedOnlyBeyondItsError) {
  Profile before = tree(Sampled, "m;a 1000 100\nm;b 1000 100");
  EXPECT_EQ(causes(before, tree(Sampled, "m;a 1200 120\nm;b 900 90"), "cpu"),
            "");
  EXPECT_EQ(causes(before, tree(Sampled, "m;a 2000 200\nm;b 900 90"), "cpu"),
            "m;a self 1000");
}

Profile repeated(std::initializer_list<Value> times) {
  std::vector<Profile> runs;
  for (Value time : times) {
    runs.push_back(tree({metrics::Wall}, "T1 m " + std::to_string(time)));
    runs.back().metadata().runs = {{.startNanos = time, .command = {"app"}}};
  }
  return merge(runs, {.keepThreads = true});
}

TEST(Diff, CallsTimeChangedOnlyBeyondTheSpreadOfRepeats) {
  EXPECT_EQ(causes(repeated({90, 100, 110}), repeated({110, 120, 130}), "wall"),
            "");
  EXPECT_EQ(causes(repeated({99, 100, 101}), repeated({119, 120, 121}), "wall"),
            "m self 20");
}

std::string regressions(std::string_view before, std::string_view after) {
  Diff diff(tree(Counts, before), tree(Counts, after));
  std::vector<std::string> found;
  for (const auto &[cause, effect] : check(diff, exactMetrics(diff)))
    found.push_back(pathOf(diff.tree(), cause.context) + ' ' + cause.metric +
                    (cause.inclusive ? " below" : ""));
  return join(found, ", ");
}

TEST(Check, NeedsBothTheThresholdAndTheFloor) {
  EXPECT_EQ(regressions("f 10000 0", "f 10500 0"), "");
  EXPECT_EQ(regressions("f 10000 0", "f 10501 0"), "f calls");
  EXPECT_EQ(regressions("f 10 0", "f 110 0"), "");
}

TEST(Check, TracesAFailureToACauseBelowTheFloor) {
  EXPECT_EQ(regressions("m 1 0\nm;f 1 0\nm;f;loop1 1 900\nm;f;loop1;g 900 0",
                        "m 1 0\nm;f 2 0\nm;f;loop1 2 1800\nm;f;loop1;g 1800 0"),
            "m;f calls");
}

TEST(Check, FindsOneRegressionInsideAnother) {
  EXPECT_EQ(regressions("f 1000 0\nf;loop1 1000 5000",
                        "f 2000 0\nf;loop1 2000 90000"),
            "f;loop1 iterations, f calls");
}

TEST(Check, AddsUpGrowthThatIsSpreadThin) {
  EXPECT_EQ(regressions("m;a 60 0\nm;b 60 0", "m;a 120 0\nm;b 120 0"),
            "m calls below");
}

TEST(Check, IsNotOffsetByAnImprovementElsewhere) {
  EXPECT_EQ(regressions("m;a 9000 0\nm;b 1000 0", "m;a 1000 0\nm;b 2000 0"),
            "m;b calls");
}

TEST(Check, PassesWorkThatOnlyMoved) {
  EXPECT_EQ(regressions("m;f 900 0", "m;step 1 0\nm;step;f 900 0"), "");
}

TEST(Check, PassesAWrapperButNotWhatItAdds) {
  const char *direct = "m;loop1 1 900\nm;loop1;f 1800 0";
  EXPECT_EQ(regressions(direct,
                        "m;loop1 1 900\nm;loop1;w 1800 0\nm;loop1;w;f 1800 0"),
            "");
  EXPECT_EQ(
      regressions(
          direct,
          "m;loop1 1 900\nm;loop1;f 900 0\nm;loop1;w 900 0\nm;loop1;w;f 900 0"),
      "");
  EXPECT_EQ(regressions(direct,
                        "m;loop1 1 900\nm;loop1;w 1800 0\nm;loop1;w;f 3600 0"),
            "m;loop1;w;f calls");
  EXPECT_EQ(
      regressions(direct, "m;loop1 1 900\nm;loop1;f 1800 0\nm;loop1;w 900 0"),
      "m;loop1;w calls");
}

TEST(Check, PassesALoopThatWasExtractedOrInlined) {
  const char *whole =
      "f 500 0\nf;loop1 500 9000\nf;loop1;g 9000 0\nf;loop2 500 700";
  const char *extracted = "f 500 0\nf;h 500 0\nf;h;loop1 500 9000\nf;h;loop1;g "
                          "9000 0\nf;loop1 500 700";
  EXPECT_EQ(regressions(whole, extracted), "");
  EXPECT_EQ(regressions(extracted, whole), "");
}

TEST(Check, MatchesLoopsByWhatTheyDo) {
  const char *two = "f 1 0\nf;loop1 1 90000\nf;loop2 1 1000";
  EXPECT_EQ(
      regressions(two, "f 1 0\nf;loop1 1 0\nf;loop2 1 90000\nf;loop3 1 1000"),
      "");
  EXPECT_EQ(
      regressions(two, "f 1 0\nf;loop1 1 0\nf;loop2 1 90000\nf;loop3 1 2000"),
      "f;loop3 iterations");
  EXPECT_EQ(
      regressions(two, "f 1 0\nf;loop1 1 500\nf;loop2 1 90000\nf;loop3 1 1000"),
      "f;loop1 iterations");
}

TEST(Check, FollowsTwoLoopsThatSwapPlaces) {
  Profile before = tree(Counts, "f 1 0\nf;loop1 1 90000\nf;loop2 1 1000"),
          swapped = tree(Counts, "f 1 0\nf;loop1 1 1000\nf;loop2 1 90000"),
          grown = tree(Counts, "f 1 0\nf;loop1 1 900000\nf;loop2 1 90000");
  before.metadata().runs[0].host = "another run";
  EXPECT_EQ(causes(before, swapped, "iterations"), "");
  EXPECT_EQ(causes(before, grown, "iterations"),
            "f;loop1 executed 810000, f;loop2 executed 89000");
}

TEST(Check, SumsThePartsOfACallgrindRunAndAveragesItsRepeats) {
  auto part = [](int pid, int number, int instructions) {
    return parse("pid: " + std::to_string(pid) +
                 "\ncmd: app\npart: " + std::to_string(number) +
                 "\nevents: Ir\nfn=f\n1 " + std::to_string(instructions));
  };
  Profile parts = merge(std::vector{part(7, 1, 600), part(7, 2, 900)}),
          repeats = merge(
              std::vector{part(7, 1, 900), part(7, 1, 1100), part(8, 1, 1000)});
  Diff diff(makeBaseline(repeats), makeBaseline(parts));
  EXPECT_EQ(exactMetrics(diff), std::vector<std::string>{"Ir"});
  EXPECT_EQ(diff.total({"Ir"}).before, 1000);
  EXPECT_EQ(diff.total({"Ir"}).after, 1500);
}

TEST(Growth, TellsTheComplexitiesApart) {
  auto fit = [](std::vector<double> sizes, double (*curve)(double)) {
    std::vector<double> values;
    values.reserve(sizes.size());
    for (double n : sizes)
      values.push_back(std::floor(curve(n)));
    return nameOf(fitCurve(sizes, values).complexity);
  };
  for (const std::vector<double> &sizes :
       {std::vector<double>{100, 200, 400, 800},
        {10, 100, 1000},
        {1000, 2000, 3000, 4000, 5000}}) {
    EXPECT_EQ(fit(sizes, [](double) { return 7.0; }), "constant");
    EXPECT_EQ(fit(sizes, [](double n) { return 1e6 / n; }), "constant");
    EXPECT_EQ(fit(sizes, [](double n) { return 50 * std::log2(n); }), "log n");
    EXPECT_EQ(fit(sizes, [](double n) { return 3 * n + 500; }), "n");
    EXPECT_EQ(fit(sizes, [](double n) { return n * std::log2(n); }), "n log n");
    EXPECT_EQ(fit(sizes, [](double n) { return n * (n - 1) / 2; }), "n^2");
    EXPECT_EQ(fit(sizes, [](double n) { return n * n * n + n; }), "n^3");
  }
  EXPECT_EQ(fit({10, 15, 20, 25}, [](double n) { return std::pow(1.618, n); }),
            "exponential");
}

TEST(Growth, SeesNoPowerInAFewLateCalls) {
  const std::vector<double> sizes{100, 200, 300, 400};
  for (const std::vector<double> &values :
       {std::vector<double>{0, 0, 0, 1}, {0, 0, 2, 4}})
    EXPECT_LE(fitCurve(sizes, values).complexity, Complexity::Linear);
  // A slow path above a threshold.
  EXPECT_EQ(fitCurve(std::vector<double>{100, 300, 1000, 3000},
                     std::vector<double>{0, 0, 1e6, 9e6})
                .complexity,
            Complexity::Quadratic);
  EXPECT_EQ(fitCurve(sizes, std::vector<double>{0, 3, 8, 15}).complexity,
            Complexity::Quadratic);
}

} // namespace
} // namespace bough::test
