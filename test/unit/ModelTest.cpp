#include "Trees.h"
#include "bough/CallGraph.h"
#include "bough/Names.h"
#include "bough/Stream.h"

#include <gtest/gtest.h>

namespace bough::test {
namespace {

static_assert(std::ranges::forward_range<IdRange<ContextId>>);
static_assert(std::ranges::input_range<PreOrder>);
static_assert(std::ranges::input_range<GraphWalk>);

TEST(Builder, KeepsLocalFunctionsOfTwoFilesApart) {
  Profile profile = tree({metrics::Calls}, R"(
      main;static init@a/util.c 1
      main;static init@b/util.c 2
      main;shared@a/util.h 3
      main;shared@b/util.h 4)");
  EXPECT_EQ(folded(profile), "main;init 1, main;init 2, main;shared 7");
}

TEST(Builder, RefusesOverflowAndTwoUnits) {
  EXPECT_EQ(errorOf([] { parse("a 9223372036854775807\na 1"); }),
            "input:2: the sum of samples overflows 64 bits");
  EXPECT_EQ(errorOf([] { parse("a 9223372036854775807\nb 1"); }),
            "input:2: the sum of samples overflows 64 bits");
  EXPECT_EQ(errorOf([] { tree({metrics::Cpu, {"cpu", "ticks"}}, ""); }),
            "the metric cpu comes in two units, nanoseconds and ticks");
}

TEST(Profile, DoesNotCountReachingALoopAsACall) {
  Profile profile =
      tree({metrics::Calls}, "main 1\nmain;loop1 1\nmain;loop1;f 10");
  MetricId calls = profile.metric("calls");
  EXPECT_EQ(profile.total(calls), 11);
  EXPECT_EQ(functionCosts(profile, calls)[frameNamed(profile, "main")],
            (Cost{1, 11}));
}

TEST(Profile, PrefersCallsToTimeThatWasHardlySampled) {
  std::vector all{metrics::Calls, metrics::Cpu, metrics::Samples};
  Profile brief = tree(all, "main 1 900 2"),
          longer = tree(all, "main 1 900 50");
  EXPECT_EQ(brief.defaultMetric(), brief.metric("calls"));
  EXPECT_EQ(longer.defaultMetric(), longer.metric("cpu"));
}

TEST(Costs, CountRecursionOnce) {
  Profile profile = parse("p;p;p;c 1");
  EXPECT_EQ(functionCosts(profile, MetricId(0))[frameNamed(profile, "p")],
            (Cost{0, 1}));
}

/// Enters each letter and leaves at each `.`, one tick apart.
Profile play(std::string_view events, const Placement &place) {
  Builder builder;
  Stream stream(builder,
                {.clock = builder.metric(metrics::Wall), .place = place});
  Value time = 0;
  for (char event : events)
    if (event == '.')
      stream.exit(time++);
    else
      stream.enter(builder.function({&event, 1}), time++);
  stream.exitAll(time);
  return std::move(builder).finish();
}

TEST(Stream, TurnsEventsIntoCallsAndSelfTime) {
  Profile profile = play("ab.b.c", placeExactly);
  EXPECT_EQ(folded(profile, "calls"), "a 1, a;b 2, a;c 1");
  EXPECT_EQ(folded(profile, "wall"), "a 3, a;b 2, a;c 1");
  EXPECT_EQ(errorOf([] { play("a..", placeExactly); }),
            "a frame is left that was never entered");
}

TEST(Stream, FoldsRecursionAndKeepsTheGraphExact) {
  Profile profile = play("meoeoeo", placeFoldingRecursion);
  EXPECT_EQ(folded(profile, "calls"), "m 1, m;e 1, m;e;o 3, m;e;o;e 2");
  CallGraph graph(profile, profile.metric("wall"));
  FrameId even = frameNamed(profile, "e"), odd = frameNamed(profile, "o");
  EXPECT_EQ(graph.callees(even).front().calls, 3);
  EXPECT_EQ(graph.callees(odd).front().calls, 2);
  EXPECT_EQ(graph.cycles(), (std::vector<std::vector<FrameId>>{{even, odd}}));
}

const char *const Letters = "a;b;d 1\na;b;e 1\na;c;f 1\ng 1";

template <typename Walk>
std::string spell(const Profile &profile, Walk walk, char skipped = 0) {
  std::string letters;
  for (ContextId context : walk) {
    letters += profile.frame(context).name;
    if constexpr (requires { walk.skipChildren(); })
      if (letters.back() == skipped)
        walk.skipChildren();
  }
  return letters;
}

TEST(Traversal, VisitsATreeInEachOrder) {
  Profile profile = parse(Letters);
  ContextId a = contextAt(profile, "a"), e = contextAt(profile, "a;b;e");
  EXPECT_EQ(spell(profile, PreOrder(profile)), "abdecfg");
  EXPECT_EQ(spell(profile, PreOrder(profile, a), 'b'), "bcf");
  EXPECT_EQ(spell(profile, PostOrder(profile)), "debfcag");
  EXPECT_EQ(spell(profile, PostOrder(profile, a)), "debfc");
  EXPECT_EQ(spell(profile, PostOrder(profile, e)), "");
  EXPECT_EQ(spell(profile, LevelOrder(profile)), "agbcdef");
  EXPECT_EQ(spell(profile, LevelOrder(profile), 'b'), "agbcf");
  EXPECT_EQ(spell(profile, Children(profile, a)), "bc");
  EXPECT_EQ(spell(profile, PathToRoot(profile, e)), "eba");
}

TEST(Traversal, VisitsEachFunctionOfAGraphOnce) {
  Profile profile = parse("a;b;d;a 1\na;c;d 1\na;c;e 1");
  CallGraph graph(profile, MetricId(0));
  auto letters = [&](Search order, char skipped) {
    std::string result;
    GraphWalk walk(graph, order);
    for (FrameId function : walk)
      if ((result += profile.frames()[function].name).back() == skipped)
        walk.skipCallees();
    return result;
  };
  EXPECT_EQ(letters(Search::BreadthFirst, 0), "abcde");
  EXPECT_EQ(letters(Search::DepthFirst, 0), "abdce");
  EXPECT_EQ(letters(Search::DepthFirst, 'c'), "abdc");
}

std::string criticalPathOf(const Profile &profile) {
  std::string letters;
  for (FrameId function : CallGraph(profile, MetricId(0)).criticalPath())
    letters += profile.frames()[function].name;
  return letters;
}

TEST(CallGraph, CriticalPathFollowsWhereASharedFunctionsCostCameFrom) {
  EXPECT_EQ(criticalPathOf(parse("m;a 10\nm;a;x 1\nm;b 5\nm;b;x 90")), "mbx");
  EXPECT_EQ(criticalPathOf(parse("m;a;b;a 1\nm;a;b;x 9\nm;c 5")), "mabx");
}

TEST(CallGraph, CriticalPathCountsAnEntryByWhatBeganThere) {
  EXPECT_EQ(criticalPathOf(parse("m;r;c 30\nm;p 10\nw;s;c 29\nc 1")), "mrc");
  EXPECT_EQ(criticalPathOf(parse("m;c 30\nc 31")), "c");
}

TEST(CallGraph, BoundsACycleWhenThereAreNoContexts) {
  Builder builder;
  builder.setGraphOnly();
  MetricId cost = builder.metric({"Ir", "count"});
  auto node = [&](const char *name, Value self) {
    ContextId context = builder.child(Root, builder.function(name));
    builder.add(context, cost, self);
    return context;
  };
  ContextId m = node("m", 1), e = node("e", 10), o = node("o", 20);
  builder.addCrossCall(m, e, cost, 30);
  builder.addCrossCall(e, o, cost, 500);
  builder.addCrossCall(o, e, cost, 480);
  Profile profile = std::move(builder).finish();

  Column<FrameId, Cost> costs = functionCosts(profile, MetricId(0));
  EXPECT_EQ(costs[frameNamed(profile, "m")], (Cost{1, 31}));
  EXPECT_EQ(costs[frameNamed(profile, "e")], (Cost{10, 30}));
  EXPECT_EQ(criticalPathOf(profile), "meo");
  EXPECT_NE(errorOf([&] { folded(profile); }).find("has no contexts"),
            std::string::npos);
}

TEST(Names, AreShortenedWithoutBeingCutAtABracket) {
  const std::pair<const char *, const char *> cases[] = {
      {"std::function<void (A&)>::operator()(A&) const",
       "std::function::operator()"},
      {"bool ns::operator<<int>(X<int> const&, int)", "ns::operator<"},
      {"ns::X::operator<(ns::X const&) const", "ns::X::operator<"},
      {"std::ostream& std::operator<<<char>(std::ostream&, char)",
       "std::operator<<"},
      {"ns::Ptr<int>::operator->() const", "ns::Ptr::operator->"},
      {"ns::X::operator unsigned long() const",
       "ns::X::operator unsigned long"},
      {"ns::X::operator new[](unsigned long)", "ns::X::operator new[]"},
      {"_ZZ4mainENK3$_0clEv", "main::$_0::operator()"},
      {"_ZZNK1A1fEiENKUliE_clEi", "A::f::'lambda'::operator()"},
      {"_Zli3_kmy", "operator\"\" _km"},
      {"_ZN12_GLOBAL__N_14workB5cxx11Ev", "work"},
      {"_ZNSt6vectorIiSaIiEE9push_backEOi", "std::vector::push_back"},
      {"_Z1fv.cold", "f (.cold)"},
      {"std::enable_if<(3 > 2), int>::type ns::f<int>(int)", "ns::f"},
      {"bool ns::f<int>(int) requires sizeof (T) == 4", "ns::f"},
      {"std::vector<int>::size", "std::vector::size"},
      {"ns::f(int) [clone .part.1]", "ns::f [clone .part.1]"},
      {"<T as core::Trait>::f", "<T as core::Trait>::f"},
      {"pkg.(*T).M", "pkg.(*T).M"},
      {"run (app.py:12)", "run (app.py:12)"},
      {"ns::broken<(", "ns::broken<("},
  };
  for (auto [name, expected] : cases)
    EXPECT_EQ(shortName({.name = name}), expected);
}

TEST(Names, GetJustEnoughDetailToStayApart) {
  Profile profile = tree({metrics::Calls}, R"(
      _Z1fi 1
      _Z1fb 1
      _Z1gIiEvv 1
      _Z1gIdEvv 1
      _Z1hi 1
      _ZN1AD0Ev 1
      _ZN1AD2Ev 1
      static init@src/a/util.c 1
      static init@src/b/util.c 1)");
  using Names = std::vector<std::string>;
  EXPECT_EQ(Names(displayNames(profile)),
            (Names{"f(bool)", "f(int)", "g<double>", "g<int>", "h", "A::~A#1",
                   "A::~A#2", "init (a/util.c)", "init (b/util.c)"}));
  EXPECT_EQ(exportedNames(profile).front(), "_Z1fb");
  profile.metadata().modules.insert({.instrumented = true});
  EXPECT_EQ(exportedNames(profile).front(), "f(bool)");
  EXPECT_EQ(exportedNames(profile).back(), "init");
}

} // namespace
} // namespace bough::test
