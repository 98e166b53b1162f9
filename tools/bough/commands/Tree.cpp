#include "ContextTable.h"
#include "ViewCommand.h"
#include "bough/Costs.h"
#include "bough/Traversal.h"

#include <algorithm>
#include <fmt/core.h>

namespace bough::cli {
namespace {

/// Indentation stops where it would leave no room for names.
std::string indent(std::size_t depth) {
  constexpr std::size_t deepest = 24;
  if (depth <= deepest)
    return std::string(2 * depth, ' ');
  return fmt::format("{:>{}} ", fmt::format("[{}]", depth), 2 * deepest + 1);
}

class Tree : public ViewCommand<views::Tree> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Tree read(const Inputs &inputs) override {
    return views::tree(inputs.load(), inputs.selection());
  }

  void print(const views::Tree &tree, const Presenter &show,
             std::ostream &out) override {
    auto rowOf = [&](ContextId context) {
      return tree.rows[context.index - 1];
    };
    const Profile &profile = show.profile;
    std::size_t count = profile.size() - 1;
    Column<ContextId, char> shown(profile.size());
    for (ContextId context :
         heaviestContexts(profile, show.metric, Limit.of(count)))
      shown[context] = true;

    ContextTable table(show);
    std::vector<std::pair<ContextId, std::size_t>> pending;
    // Queues the children that are shown, and counts those that are not.
    auto expand = [&](ContextId parent, std::size_t depth) {
      std::size_t first = pending.size(), omitted = 0;
      for (ContextId child : Children(profile, parent))
        if (shown[child])
          pending.emplace_back(child, depth);
        else
          omitted += profile.subtreeEnd(child).index - child.index;
      std::ranges::sort(
          pending.begin() + first, pending.end(), {}, [&](const auto &entry) {
            return std::pair(rowOf(entry.first).inclusive, ~entry.first.index);
          });
      return omitted;
    };
    expand(Root, 0);
    while (!pending.empty()) {
      auto [context, depth] = pending.back();
      pending.pop_back();
      std::size_t omitted = expand(context, depth + 1);
      table.add(
          rowOf(context),
          indent(depth) + show.name(context) +
              (omitted > 0 ? fmt::format("  (+{})", grouped(omitted)) : ""));
    }
    show.printHeader(out, collapses());
    table.print(out);
    Limit.printRest(out, count, "context");
  }

  RowLimit Limit{30};
};

const Register<Tree> Entry(
    {Topic::Viewing, "tree", "The heaviest calling contexts, as a tree",
     R"(A context is a chain of calls and loops. A loop's `calls` is how often it was
reached. `(+12)` marks a row with 12 contexts below it that are not shown; their
cost is in its `inclusive`. JSON is a flat list in which parents come first.

  bough tree --show-from parse        only what lies under `parse`
  bough tree --no-loops --depth 4
  bough tree --split thread           a tree for each thread)"});

} // namespace
} // namespace bough::cli
