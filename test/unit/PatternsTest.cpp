// What is found in traffic that is made up for the purpose.

#include "bough/views/Patterns.h"
#include "sidedata/Flows.h"

#include <gtest/gtest.h>

namespace bough {
namespace {

struct Passed {
  unsigned writer, reader;
  Value bytes;
};

/// Thread 0 reads in one function, and each of the others in `work`.
sharing::Findings find(std::initializer_list<Passed> flows, Value error = 0) {
  Builder builder;
  Properties properties{{sharing::property::Threads, "5"}};
  if (error)
    properties[sharing::property::Error] = std::to_string(error);
  builder.metadata().runs.push_back({.properties = properties});
  for (const auto &[writer, reader, bytes] : flows) {
    const ContextId context =
        builder.child(Root, builder.frame({.name = reader ? "work" : "main"}));
    builder.add(context, builder.metric(metrics::Communicated), bytes);
    side::attach(builder, context,
                 side::FlowBytes{{{writer, reader, sharing::First}}}, bytes);
  }
  return views::patterns(std::move(builder).finish()).found;
}

constexpr Value Much = 6'000'000, Trickle = 1500;

TEST(Patterns, ATrickleBackLeavesAPipeline) {
  const sharing::Findings found = find({{1, 2, Much},
                                        {2, 3, Much},
                                        {3, 4, Much},
                                        {4, 1, Trickle},
                                        {4, 2, Trickle},
                                        {4, 3, Trickle}});
  EXPECT_EQ(found.program.pattern, "pipeline");
  EXPECT_EQ(found.pipeline.value_or(sharing::Pipeline()).stages.size(), 4u);
  EXPECT_FALSE(found.masterWorker);
}

TEST(Patterns, WorkersMayPassEachOtherALittle) {
  const sharing::Findings found = find({{0, 1, Much},
                                        {0, 2, Much},
                                        {0, 3, Much},
                                        {1, 0, Much / 4},
                                        {2, 0, Much / 4},
                                        {3, 0, Much / 4},
                                        {1, 2, Much / 50},
                                        {2, 3, Much / 50},
                                        {3, 1, Much / 50}});
  EXPECT_EQ(found.program.pattern, "master-worker");
  EXPECT_EQ(found.masterWorker.value_or(sharing::MasterWorker()).workers.size(),
            3u);
  EXPECT_FALSE(found.pipeline);
}

TEST(Patterns, ConfidenceFallsWithTheErrorOfASample) {
  const auto verdict = [](double error) {
    return find({{1, 2, Much}, {2, 3, Much}, {3, 4, Much}}, error * 3 * Much)
        .program;
  };
  EXPECT_EQ(verdict(0.1).pattern, "pipeline");
  EXPECT_LT(verdict(0.1).confidence, verdict(0).confidence);
  EXPECT_EQ(verdict(1.36).pattern, sharing::Unknown);
  EXPECT_LT(verdict(1.36).confidence, 0.4);
  EXPECT_EQ(verdict(1.36).evidence,
            "The traffic is estimated from a sample, with an error of 136%.");
}

} // namespace
} // namespace bough
