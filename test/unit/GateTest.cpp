// The verdict on costs, and how it is explained.

#include "Trees.h"
#include "bough/Merge.h"
#include "bough/views/Check.h"
#include "support/Text.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>

namespace bough::test {
namespace {

/// Lines of `stack calls iterations cost`.
Profile costs(std::string_view text) {
  return tree({metrics::Calls, metrics::Iterations, metrics::Cost}, text);
}

std::string describe(const Diff &diff, const Explanation &explanation) {
  constexpr const char *reasons[] = {"code", "iterations", "calls ", "inside "};
  std::vector<std::string> rows;
  for (const auto *places : {&explanation.dearer, &explanation.cheaper})
    for (const Place &place : *places)
      rows.push_back(
          pathOf(diff.tree(), place.context) + ' ' +
          std::to_string(place.change) + ' ' + reasons[int(place.reason)] +
          (place.callee ? diff.tree().frames()[place.callee].name : ""));
  return join(rows, ", ");
}

std::string verdict(const Profile &before, const Profile &after) {
  views::Judgement judged = views::check(before, after);
  return (judged.passed() ? "pass: " : "FAIL: ") +
         describe(judged.diff, judged.whole->explanation);
}

std::string verdict(std::string_view before, std::string_view after) {
  return verdict(costs(before), costs(after));
}

TEST(Gate, JudgesTheNetChange) {
  EXPECT_EQ(verdict("m 1 0 100000", "m 1 0 101000"), "pass: m 1000 code");
  EXPECT_EQ(verdict("m 1 0 100000", "m 1 0 101001"), "FAIL: m 1001 code");
  EXPECT_EQ(verdict("m;a 1 0 1000\nm;b 1 0 9000", "m;a 1 0 3000\nm;b 1 0 6000"),
            "pass: m;a 2000 code, m;b -3000 code");
}

TEST(Gate, AFunctionThatIsDearerEverywhereIsOneRow) {
  EXPECT_EQ(verdict("m;a;f 10 0 1000\nm;b;f 30 0 3000",
                    "m;a;f 10 0 2000\nm;b;f 30 0 6000"),
            "FAIL: m;b;f 4000 code");
}

TEST(Gate, MoreCallsAreTheCallersDoingWithAllThatFollows) {
  EXPECT_EQ(verdict("m;v 5 0 50\nm;v;f 10 0 1000\nm;v;f;g 20 0 8000",
                    "m;v 5 0 60\nm;v;f 20 0 2000\nm;v;f;g 40 0 16000"),
            "FAIL: m;v 9010 calls f");
}

TEST(Gate, MoreIterationsAreTheOutermostLoopsDoing) {
  EXPECT_EQ(verdict("m;loop1 1 10 100\nm;loop1;loop1.1 10 100 "
                    "1000\nm;loop1;loop1.1;f 100 0 5000",
                    "m;loop1 1 20 200\nm;loop1;loop1.1 20 200 "
                    "2000\nm;loop1;loop1.1;f 200 0 10000"),
            "FAIL: m;loop1 6100 iterations");
}

TEST(Gate, FindsOneCauseInsideAnother) {
  EXPECT_EQ(verdict("m 1 0 1\nm;f 10 0 1000", "m 1 0 1\nm;f 20 0 5000"),
            "FAIL: m;f 3000 code, m 1000 calls f");
}

TEST(Gate, AChangeInSystemHeadersIsTheirCallers) {
  EXPECT_EQ(verdict("m;f 1 0 100\nm;f;std::sort 1 0 1000",
                    "m;f 1 0 100\nm;f;std::sort 1 0 3000"),
            "FAIL: m;f 2000 inside std::sort");
}

TEST(Gate, DeeperRecursionIsTheRecursiveFunctionsDoing) {
  auto recursing = [](Value calls) {
    Builder builder;
    ContextId main = builder.child(Root, builder.function("m")),
              fib = builder.child(main, builder.function("fib"));
    builder.add(main, builder.metric(metrics::Calls), 1);
    builder.add(fib, builder.metric(metrics::Calls), calls);
    builder.addCrossCall(fib, fib, builder.metric(metrics::Calls), calls - 1);
    builder.add(fib, builder.metric(metrics::Cost), 20 * calls);
    return std::move(builder).finish();
  };
  EXPECT_EQ(verdict(recursing(50), recursing(5000)),
            "FAIL: m;fib 99000 calls fib");
}

TEST(Gate, NewWorkIsPlacedWhereItBegins) {
  EXPECT_EQ(verdict("m;f 1 0 900",
                    "m;f 1 0 900\nm;f;loop1 1 9 10\nm;f;loop1;g 9 0 990"),
            "FAIL: m;f;loop1 1000 code");
}

TEST(Gate, NetsWorkThatOnlyMoved) {
  const char *whole =
      "m;f 1 0 10\nm;f;loop1 1 100 5000\nm;f;loop1;g 100 0 9000";
  const char *extracted = "m;f 1 0 10\nm;f;h 1 0 0\nm;f;h;loop1 1 100 "
                          "5000\nm;f;h;loop1;g 100 0 9000";
  const char *renamed =
      "m;r 1 0 10\nm;r;loop1 1 100 5000\nm;r;loop1;g 100 0 9000";
  EXPECT_EQ(verdict(whole, extracted), "pass: ");
  EXPECT_EQ(verdict(extracted, whole), "pass: ");
  EXPECT_EQ(verdict(whole, renamed), "pass: ");
  EXPECT_EQ(verdict("m;a 1 0 1\nm;a;f 9 0 900\nm;b 1 0 1\nm;b;f 1 0 100",
                    "m;a 1 0 1\nm;a;f 1 0 100\nm;b 1 0 1\nm;b;f 9 0 900"),
            "pass: ");
  EXPECT_EQ(verdict("m;a 9 0 900\nm;a;f 9 0 100", "m;a 9 0 100\nm;a;f 9 0 900"),
            "pass: ");
}

TEST(Gate, AFunctionStaysItselfWhenItsSignatureChanges) {
  Profile before = costs("m;_Z1fi 9 0 900\nm;_Z1fi;_Z1gi 9 0 9000"),
          after = costs("m;_Z1fl 9 0 900\nm;_Z1fl;_Z1gl 9 0 9900");
  EXPECT_EQ(verdict(before, after), "FAIL: m;f(long);g(long) 900 code");
  EXPECT_EQ(
      views::check(before, after).whole->explanation.dearer.at(0).presence,
      Presence::Both);
  EXPECT_TRUE(
      views::check(before, after, {.metric = "calls"}, {.floor = 0}).passed());
}

TEST(Gate, CodeThatWasOptimizedAwayIsNoChangeInCalls) {
  EXPECT_EQ(verdict("m 1 0 9\nm;f 9 0 900", "m 1 0 9\nm;f 9 0 0"),
            "pass: m;f -900 code");
}

TEST(Gate, NamesWhatGrewInsideWhatMoved) {
  const char *whole =
      "m;f 1 0 10\nm;f;loop1 1 100 5000\nm;f;loop1;g 100 0 9000";
  EXPECT_EQ(verdict(whole, "m;f 1 0 10\nm;f;h 1 0 0\nm;f;h;loop1 1 100 "
                           "5000\nm;f;h;loop1;g 100 0 9900"),
            "FAIL: m;f;h;loop1;g 900 code");
  EXPECT_EQ(verdict(whole,
                    "m;r 1 0 10\nm;r;loop1 1 100 5700\nm;r;loop1;g 100 0 9000"),
            "FAIL: m;r;loop1 700 code");
}

TEST(Gate, ThePlacesAddUpToTheChange) {
  std::mt19937 random(1);
  auto randomProfile = [&] {
    std::string text;
    for (int line = 0; line < 12; ++line) {
      text += "m";
      for (unsigned depth = random() % 4; depth-- > 0;)
        text += std::string(";") + char('a' + random() % 9);
      text += ' ' + std::to_string(1 + random() % 9) + " 0 " +
              std::to_string(random() % 9000) + '\n';
    }
    return costs(text);
  };
  for (int round = 0; round < 100; ++round) {
    views::Judgement judged =
        views::check(randomProfile(), randomProfile(), {}, {.threshold = 0});
    const auto &[dearer, cheaper, rest] = judged.whole->explanation;
    // Only rows of under 2% of their side are left to the rest, and there are
    // ten functions.
    Value gross = 0;
    for (const auto *places : {&dearer, &cheaper})
      for (const Place &place : *places)
        gross += std::abs(place.change);
    EXPECT_LE(std::abs(rest), gross / 8);
  }
}

Profile repeated(std::initializer_list<Value> totals) {
  std::vector<Profile> runs;
  for (Value total : totals) {
    runs.push_back(costs("T1 m 1 0 " + std::to_string(total)));
    runs.back().metadata().runs = {
        {.startNanos = Value(runs.size()), .command = {"app"}}};
  }
  return merge(runs, {.keepThreads = true});
}

TEST(Gate, AChangeWithinTheNoiseOfRepeatsPassesWithARemark) {
  Profile baseline =
      parse(stored(makeBaseline(repeated({98000, 100000, 102000, 100000}))));
  views::Judgement judged = views::check(baseline, repeated({103000}));
  EXPECT_TRUE(judged.passed());
  ASSERT_EQ(judged.remarks.size(), 1U);
  EXPECT_TRUE(judged.remarks[0].starts_with(
      "the cost rose by 3.0%, but its runs vary"));
  EXPECT_FALSE(views::check(baseline, repeated({120000})).passed());
  EXPECT_EQ(
      verdict(makeBaseline(repeated({100000, 100000})), repeated({103000})),
      "FAIL: m 3000 code");
}

TEST(Gate, EachJudgesTheOutermostMatches) {
  views::Judgement judged =
      views::check(costs("m;big 1 0 900000\nm;bench1 1 0 1000\nm;bench1;bench2 "
                         "1 0 1000\nm;bench2 1 0 1000"),
                   costs("m;big 1 0 900000\nm;bench1 1 0 1000\nm;bench1;bench2 "
                         "1 0 1500\nm;bench2 1 0 1000\nm;bench3 2 0 500"),
                   {}, {.each = "bench"});
  EXPECT_FALSE(judged.passed() || judged.whole->failed);
  ASSERT_EQ(judged.parts.size(), 3U);
  EXPECT_EQ(judged.parts[0].cost.after, 2500);
  EXPECT_EQ(describe(judged.diff, judged.parts[0].explanation),
            "m;bench1;bench2 500 code");
  EXPECT_EQ(std::ranges::count(judged.parts, true,
                               &views::Judgement::Verdict::failed),
            1);
  EXPECT_EQ(errorOf([] {
              views::check(costs("m 1 0 1"), costs("m 1 0 1"), {},
                           {.each = "typo"});
            }),
            "--each \"typo\" matches no function or region");
}

TEST(Gate, APartIsFollowedAcrossARename) {
  views::Judgement judged =
      views::check(costs("m 1 0 900000\nm;old 1 0 1\nm;old;loop1 1 9 900"),
                   costs("m 1 0 900000\nm;young 1 0 1\nm;young;loop1 1 9 1900"),
                   {}, {.each = "old"});
  ASSERT_EQ(judged.parts.size(), 1U);
  EXPECT_EQ(judged.parts[0].cost.change(), 1000);
}

TEST(Gate, SaysIfTheBaselineIsOfAnotherBuild) {
  Profile before = costs("m 1 0 5"), after = before;
  before.metadata().runs[0].properties = {{"compiler", "clang 19"},
                                          {"flags", "-O2"}};
  after.metadata().runs[0].properties = {{"compiler", "clang 19"},
                                         {"flags", "-O3"}};
  EXPECT_EQ(views::check(makeBaseline(before), after).remarks,
            std::vector<std::string>{
                "the old profile was built with other flags (-O2; now -O3), "
                "which changes the cost of the same source"});
}

TEST(Gate, RefusesPartialEvidence) {
  Profile partial = costs("m 1 0 5");
  partial.metadata().runs[0].properties["incomplete"] = "a child was killed";
  EXPECT_EQ(errorOf([&] { views::check(costs("m 1 0 5"), partial); }),
            "the new profile: some of the run's work is missing, so it cannot "
            "be judged: a child was killed");
}

TEST(Gate, ContextsThatCollapsedOnOneSideAreNoRegression) {
  auto counted = [](std::string_view text) {
    return tree({metrics::Calls}, text);
  };
  Profile whole = counted("m;a 1\nm;a;f 900\nm;b 1\nm;b;f 900");
  Profile collapsed = counted("m;a 1\nm;a;f 900\nm;b 1\n[collapsed];b;f 900");
  EXPECT_TRUE(views::check(whole, collapsed).passed());
  EXPECT_TRUE(views::check(collapsed, whole).passed());
  EXPECT_TRUE(views::check(
                  counted("m;std::sort 1\nm;std::sort;std::swap 900"),
                  counted("m;std::sort 1\n[collapsed];std::sort;std::swap 900"))
                  .passed());
  EXPECT_FALSE(
      views::check(whole,
                   counted("m;a 1\nm;a;f 900\nm;b 1\n[collapsed];b;f 2000"))
          .passed());
}

} // namespace
} // namespace bough::test
