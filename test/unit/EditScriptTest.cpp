#include "compare/EditScript.h"
#include "Trees.h"
#include "bough/Traversal.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace bough::test {
namespace {

/// Each byte enters one of four functions, or leaves the innermost.
using Events = std::vector<std::uint8_t>;

Profile profileOf(const Events &events) {
  constexpr std::size_t longest = 16;
  Builder builder;
  MetricId calls = builder.metric(metrics::Calls);
  ContextId current = Root;
  for (unsigned event :
       std::span(events).first(std::min(events.size(), longest)))
    if (event %= 6; event < 4) {
      current = builder.child(current, builder.function(std::to_string(event)));
      builder.add(current, calls, 1);
    } else if (current != Root) {
      current = builder.parent(current);
    }
  return std::move(builder).finish();
}

/// The name of a context, or nothing to put its children in its place.
using Naming = std::function<std::string(ContextId)>;

/// The forest below `top`, with `(a...)` for a node and its descendants.
std::string spell(const Profile &tree, const Naming &name,
                  ContextId top = Root) {
  std::string text;
  for (ContextId child : Children(tree, top))
    text += name(child).empty()
                ? spell(tree, name, child)
                : '(' + name(child) + spell(tree, name, child) + ')';
  return text;
}

std::string spell(const Profile &tree) {
  return spell(tree, [&](ContextId it) { return tree.frame(it).name; });
}

/// The children of a forest's first root, and the trees after it.
std::pair<std::string, std::string> takeApart(const std::string &forest) {
  std::size_t end = 1;
  for (int depth = 1; depth > 0; ++end)
    depth += (forest[end] == '(') - (forest[end] == ')');
  return {forest.substr(2, end - 3), forest.substr(end)};
}

/// The edit distance of two forests, straight from its definition.
std::size_t distanceOf(const std::string &a, const std::string &b) {
  static std::map<std::pair<std::string, std::string>, std::size_t> known;
  if (a.empty() || b.empty())
    return (a.size() + b.size()) / 3;
  if (auto found = known.find({a, b}); found != known.end())
    return found->second;
  auto [belowA, afterA] = takeApart(a);
  auto [belowB, afterB] = takeApart(b);
  return known[{a, b}] = std::min({1 + distanceOf(belowA + afterA, b),
                                   1 + distanceOf(a, belowB + afterB),
                                   (a[1] != b[1]) + distanceOf(belowA, belowB) +
                                       distanceOf(afterA, afterB)});
}

RC_GTEST_PROP(EditScript, IsAsShortAsCanBe,
              (const Events &x, const Events &y)) {
  Profile before = profileOf(x), after = profileOf(y);
  RC_ASSERT(editScript(Diff(before, after)).size() ==
            distanceOf(spell(before), spell(after)));
}

RC_GTEST_PROP(EditScript, LeadsFromOneTreeToTheOther,
              (const Events &x, const Events &y)) {
  const Diff diff(profileOf(x), profileOf(y));
  const Profile &both = diff.tree();
  Column<ContextId, std::string> before(both.size()), after(both.size());
  for (ContextId context : both.contexts()) {
    if (diff.presence(context) != Presence::New)
      before[context] = both.frame(context).name;
    if (diff.presence(context) != Presence::Removed)
      after[context] = both.frame(context).name;
  }
  // An insertion is undone on the later side.
  for (auto [from, to] : editScript(diff))
    if (from)
      before[from] = to ? after[to] : "";
    else
      after[to] = "";
  RC_ASSERT(spell(both, [&](ContextId it) { return before[it]; }) ==
            spell(both, [&](ContextId it) { return after[it]; }));
}

/// A chain of `spine`, each link of which also calls `teeth`.
Profile comb(std::size_t depth, std::string_view spine,
             std::initializer_list<std::string_view> teeth) {
  Builder builder;
  MetricId calls = builder.metric(metrics::Calls);
  for (ContextId link = Root; depth-- > 0;) {
    link = builder.child(link, builder.function(spine));
    builder.add(link, calls, 1);
    for (std::string_view tooth : teeth)
      builder.add(builder.child(link, builder.function(tooth)), calls, 1);
  }
  return std::move(builder).finish();
}

TEST(EditScript, TakesCombsThatLeanEitherWay) {
  for (std::string_view spine : {"a", "z"})
    EXPECT_EQ(
        editScript({comb(1000, spine, {"m"}), comb(999, spine, {"m"})}).size(),
        2U);
}

TEST(EditScript, RefusesWhatWouldTakeTooLong) {
  auto errorFor = [](const Profile &tree) {
    return errorOf([&] { editScript({tree, tree}); });
  };
  EXPECT_TRUE(errorFor(comb(10'001, "f", {}))
                  .starts_with("an edit script is for trees of up to 10,000 "
                               "contexts, and one has 10,001"));
  EXPECT_TRUE(errorFor(comb(1000, "m", {"a", "z"}))
                  .starts_with("the trees branch at too many levels"));
}

} // namespace
} // namespace bough::test
