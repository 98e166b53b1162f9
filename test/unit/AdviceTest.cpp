#include "bough/views/Advice.h"
#include "Trees.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace bough::test {
namespace {

/// Each line has CPU time, calls, iterations and allocations.
Profile profileOf(std::string_view text) {
  return tree(
      {metrics::Cpu, metrics::Calls, metrics::Iterations, metrics::Allocations},
      text);
}

std::string adviceOn(const Profile &profile,
                     const views::Selection &selection = {}) {
  const views::Advice advice = views::advise(profile, selection);
  std::string text;
  for (const views::Advice::Finding &finding : advice.findings)
    text += fmt::format("{} {} {:.2f} {}\n", finding.kind,
                        pathOf(advice.profile, finding.context), finding.share,
                        finding.gain);
  return text;
}

const char Nested[] = R"(
    main@a.c 0 1 0 0
    main@a.c;loop1 0 1 200 0
    main@a.c;loop1;fill@a.c 0 200 0 0
    main@a.c;loop1;fill@a.c;loop1 600 200 2000 2000
    main@a.c;loop1;fill@a.c;loop1;malloc 400 0 0 0
    main@a.c;loop1;fill@a.c;loop1;malloc;[profiler] 5000 0 0 0)";

TEST(Advice, GainIsTheAllocationsThatReuseWouldSpare) {
  EXPECT_EQ(adviceOn(profileOf(Nested)),
            "allocation-in-loop main;loop1;fill;loop1 0.36 360\n");
}

TEST(Advice, DoesNotBlameWhatAFilterLeaves) {
  for (const views::Selection &selection :
       {views::Selection{.hide = {"fill"}}, {.loops = false}, {.depth = 2}}) {
    const views::Advice advice = views::advise(profileOf(Nested), selection);
    EXPECT_TRUE(advice.findings.empty());
    EXPECT_EQ(advice.profile.metadata().warnings.size(), 1U);
  }
  EXPECT_EQ(adviceOn(profileOf(Nested), {.hide = {"main"}}),
            "allocation-in-loop fill;loop1 0.36 360\n");
}

TEST(Advice, ALoopThatHardlyRepeatsIsNoCause) {
  EXPECT_EQ(adviceOn(profileOf(R"(
      main@a.c;loop1 0 1 2 0
      main@a.c;loop1;grow@a.c 900 5000 0 5000
      main@a.c;loop1;grow@a.c;malloc 100 0 0 0)")),
            "frequent-allocation main;loop1;grow 0.10 100\n");
}

TEST(Advice, CheapAllocationsInADearLoopAreNotWorthIt) {
  EXPECT_EQ(adviceOn(profileOf("main@a.c;loop1 1000000000 1 5000 5000")), "");
}

} // namespace
} // namespace bough::test
