#include "ContextTable.h"
#include "bough/Costs.h"
#include "bough/Traversal.h"
#include "support/Text.h"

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

class Tree : public ViewCommand {
  void declareOwn(Options &options) override { Limit.declare(options); }

  void prepare(const View &view) override {
    view.profile.requireContexts("a tree");
  }

  void print(const View &view, std::ostream &out) override {
    const Profile &profile = view.profile;
    std::size_t count = profile.size() - 1;
    Column<ContextId, char> shown(profile.size());
    for (ContextId context :
         heaviestContexts(profile, view.metric, Limit.of(count)))
      shown[context] = true;

    ContextTable table(view);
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
            return std::pair(table.inclusive(entry.first), ~entry.first.index);
          });
      return omitted;
    };
    expand(Root, 0);
    while (!pending.empty()) {
      auto [context, depth] = pending.back();
      pending.pop_back();
      std::size_t omitted = expand(context, depth + 1);
      table.add(
          context,
          indent(depth) + view.name(context) +
              (omitted > 0 ? fmt::format("  (+{})", grouped(omitted)) : ""));
    }
    view.printHeader(out);
    table.print(out);
    Limit.printRest(out, count, "context");
  }

  void write(const View &view, JsonWriter &json) override {
    ContextTable table(view);
    json.objects("contexts", view.profile.contexts(), [&](ContextId context) {
      json.field("id", context.index);
      json.field("parent", view.profile.parent(context).index);
      table.write(json, context);
    });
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
