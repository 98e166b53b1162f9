// What a metric's description decides, and where it comes from.

#include "Trees.h"
#include "bough/Check.h"
#include "bough/Filter.h"
#include "bough/IO.h"
#include "bough/Merge.h"
#include "compare/Repeats.h"

#include <gtest/gtest.h>

namespace bough::test {
namespace {

using Accuracy = MetricDescription::Accuracy;

MetricDescription describe(const Profile &profile, std::string_view metric) {
  return profile.description(profile.metric(metric));
}

/// `main;f`, with `value` of the user's own metric in each.
Profile described(const MetricDescription &description, Value value) {
  Builder builder;
  builder.metadata().runs.emplace_back();
  MetricId metric = builder.metric({"own", "things"});
  builder.describe(metric, description);
  ContextId context = Root;
  for (const char *name : {"main", "f"})
    builder.add(context = builder.child(context, builder.function(name)),
                metric, value);
  return std::move(builder).finish();
}

TEST(Metrics, ADescriptionIsStoredAndSurvivesTransforms) {
  MetricDescription description{Accuracy::Exact,
                                MetricDescription::Subject::Entries,
                                MetricDescription::Accumulation::Level,
                                MetricDescription::Notation::Size, true};
  Profile profile = parse(stored(described(description, 2048)));
  Profile hidden = filter(merge(std::vector{profile, profile}), {.hide = "f"});
  EXPECT_EQ(describe(hidden, "own"), description);
  EXPECT_EQ(describe(hidden, "own").format(hidden.total(MetricId(0))),
            "4.00 KiB");
}

TEST(Metrics, ASumPromisesOnlyWhatAllItsPartsDo) {
  Profile exact = described({.accuracy = Accuracy::Exact, .checked = true}, 1),
          rough = described({}, 1);
  EXPECT_EQ(describe(merge(std::vector{exact, rough}), "own"),
            describe(rough, "own"));
  EXPECT_EQ(describe(merge(std::vector{rough, exact}), "own"),
            describe(rough, "own"));
  EXPECT_TRUE(exactMetrics(Diff(exact, rough)).empty());
}

TEST(Metrics, ACheckedMetricOfTheUsersIsJudgedAndKeptInABaseline) {
  MetricDescription checked{.accuracy = Accuracy::Exact, .checked = true};
  Diff diff(makeBaseline(described(checked, 1000)), described(checked, 2000));
  ASSERT_EQ(exactMetrics(diff), std::vector<std::string>{"own"});
  EXPECT_FALSE(check(diff, exactMetrics(diff)).empty());
}

TEST(Metrics, OnlyASampledMetricHasSamplingNoise) {
  std::vector<Metric> all{metrics::Calls,
                          metrics::Samples,
                          metrics::Cpu,
                          metrics::Executions,
                          {"own", "count"}};
  Diff diff(tree(all, "main 1 2 2000 1000 1000"),
            tree(all, "main 1 3 3000 1500 1500"));
  EXPECT_FALSE(diff.total({"cpu"}).isSignificant());
  EXPECT_TRUE(diff.total({"executions"}).isSignificant());
  EXPECT_TRUE(diff.total({"own"}).isSignificant());
}

TEST(Metrics, ImportersDescribeTheirOwn) {
  Profile callgrind = parse("events: Ir Dr D1mr\nfn=main\n1 5 3 1\n");
  EXPECT_TRUE(describe(callgrind, "Ir").checked);
  EXPECT_EQ(describe(callgrind, "Dr").accuracy, Accuracy::Exact);
  EXPECT_EQ(describe(callgrind, "D1mr").accuracy, Accuracy::Measured);

  Profile perf = parse("app 1 1.0: 500 cycles:\n\t10 main (app)\n\n"
                       "app 1 2.0: 7 faults:\n\t10 main (app)\n\n");
  EXPECT_EQ(describe(perf, "cycles").sampleCount, "samples");
  EXPECT_EQ(describe(perf, "faults").sampleCount, "samples:faults");
  EXPECT_EQ(describe(parse("main;f 3\n"), "samples").accuracy,
            Accuracy::Measured);
}

TEST(Metrics, AProfileOfTheFirstReleaseGetsTheUsualDescriptions) {
  Profile profile = load(BOUGH_TEST_INPUTS "/version1.bough");
  EXPECT_EQ(describe(profile, "calls").subject,
            MetricDescription::Subject::Entries);
  EXPECT_EQ(describe(profile, "cpu").format(1'250'000), "1.25 ms");
}

TEST(Metrics, AnIntervalSaysWhyItHasNoPeak) {
  Profile earlier = tree({metrics::Calls, metrics::Peak}, "main 1 50"),
          later = tree({metrics::Calls, metrics::Peak}, "main 2 70");
  earlier.metadata().runs[0].wallNanos = 1;
  later.metadata().runs[0].wallNanos = 2;
  EXPECT_EQ(errorOf([&] { subtract(later, earlier).metric("peak"); }),
            "the profile has no metric \"peak\"; it has calls; a maximum is "
            "not known for an interval");
}

TEST(Metrics, RepeatsAreJudgedByStudentsT) {
  EXPECT_NEAR(criticalT(1), 63.657, 0.001);
  EXPECT_NEAR(criticalT(30), 2.750, 0.001);
}

} // namespace
} // namespace bough::test
