// The payloads of side data, and the rules that no view shows.

#include "Trees.h"
#include "bough/Filter.h"
#include "bough/Merge.h"
#include "sidedata/Flows.h"
#include "sidedata/LineTable.h"
#include "sidedata/Timing.h"

#include <gtest/gtest.h>

namespace bough::test {
namespace {

using namespace std::string_literals;

/// `main;f`, with some calls of `f` in its trace, and data of the user's.
Profile traced(const std::vector<side::Trace::Call> &calls) {
  Builder builder;
  ContextId f = builder.child(builder.child(Root, builder.function("main")),
                              builder.function("f"));
  builder.add(f, builder.metric(metrics::Calls), calls.size());
  side::attach(builder, f, side::Trace{calls});
  builder.attach({f, {}, "mine", "x", 5 - std::ssize(calls)});
  return std::move(builder).finish();
}

TEST(SideData, PayloadsAreThoseOfTheStoredFormat) {
  EXPECT_EQ(side::encode(side::FunctionLines{
                             "f", "system", "a.h", 3, {{"", 4}, {"b.h", 9}}})
                .bytes,
            "f\0system\0a.h\0003\0\0004\0b.h\0009"s);
  EXPECT_EQ(
      side::encode(side::LineBytes{{{1, 2, 3}, {"a.c", 4}, {"", 5}}}).bytes,
      "1\0002\0003\0004\0005\0a.c\0"s);
}

TEST(SideData, AMissingFieldIsZeroAndAMalformedOneIsRefused) {
  Attachment row{Root, {}, "bough.extremes", "3\0008"s};
  side::Extremes extremes = side::read<side::Extremes>({&row, 1}).at(0).data;
  EXPECT_EQ(extremes.fields(), std::tuple(3, 8, false));
  row.bytes = "3\0many"s;
  EXPECT_EQ(errorOf([&] { side::read<side::Extremes>({&row, 1}); }),
            "the profile is corrupt: its side data holds a malformed number");
}

TEST(SideData, AnIntervalsTraceBeginsAtTheSnapshot) {
  // The second call was open at the snapshot, at 25.
  Profile interval = subtract(traced({{10, 5}, {20, 10}, {40, 2}}),
                              traced({{10, 5}, {20, 5}}));
  auto rows = side::read<side::Trace>(interval.attachments());
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(side::encode(rows[0].data),
            side::encode(side::Trace{{{25, 5}, {40, 2}}}));
  EXPECT_EQ(interval.attachments().back().weight, -1);
}

TEST(SideData, AHiddenFrameTakesItsTraceButLeavesTheUsersData) {
  Profile hidden = filter(traced({{10, 5}}), {.hide = "f"});
  ASSERT_EQ(hidden.attachments().size(), 1U);
  EXPECT_EQ(hidden.attachments()[0].name, "mine");
}

} // namespace
} // namespace bough::test
