#include "View.h"
#include "bough/Costs.h"
#include "support/Text.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

class Loops : public ViewCommand {
  struct Row {
    FrameId loop;
    Cost cost;
    Value reached = 0, iterations = 0;
  };

  void declareOwn(Options &options) override {
    options.choice("--sort", {"inclusive", "self", "iterations"}, Order,
                   "Order by");
    Limit.declare(options);
  }

  void prepare(const View &view) override {
    const Profile &profile = view.profile;
    Column<FrameId, Cost> costs = frameCosts(profile, view.metric);
    Column<FrameId, Row> rows(costs.size());
    for (ContextId context : profile.contexts()) {
      rows[profile.frameId(context)].reached += view.calls(context);
      rows[profile.frameId(context)].iterations += view.iterations(context);
    }
    for (FrameId id : rows.ids())
      if (profile.frames()[id].kind == FrameKind::Loop)
        Rows.push_back({id, costs[id], rows[id].reached, rows[id].iterations});
    std::ranges::stable_sort(Rows, std::greater(), [&](const Row &row) {
      return std::tuple(Order == "self" ? row.cost.self : 0,
                        Order == "iterations" ? 0 : row.cost.inclusive,
                        row.iterations);
    });
  }

  static std::string meanIterations(const Row &row) {
    if (row.reached == 0)
      return "";
    double mean = double(row.iterations) / row.reached;
    return mean < 100 ? fmt::format("{:.1f}", mean)
                      : grouped(row.iterations / row.reached);
  }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    bool isCount = view.description() == metrics::Calls ||
                   view.description() == metrics::Iterations;
    Table table(
        {"inclusive", "", "self", "reached", "iterations", "each", "loop"},
        Overflow::Wrap);
    for (const Row &row : std::span(Rows).first(Limit.of(Rows.size()))) {
      FrameId owner = view.profile.frames()[row.loop].owner;
      table.add(
          {view.format(row.cost.inclusive), view.share(row.cost.inclusive),
           isCount ? "" : view.format(row.cost.self), formatCount(row.reached),
           formatCount(row.iterations), meanIterations(row),
           view.name(row.loop) + (owner ? " in " + view.name(owner) : "")});
    }
    table.print(out);
    if (Rows.empty())
      out << "The profile holds no loop.\n";
    Limit.printRest(out, Rows.size(), "loop");
  }

  void write(const View &view, JsonWriter &json) override {
    json.objects("loops", Rows, [&](const Row &row) {
      view.writeFrame(json, row.loop);
      if (FrameId owner = view.profile.frames()[row.loop].owner)
        json.field("function", view.name(owner));
      json.field("self", row.cost.self);
      json.field("inclusive", row.cost.inclusive);
      json.field("calls", row.reached);
      json.field("iterations", row.iterations);
    });
  }

  std::string Order = "inclusive";
  RowLimit Limit;
  std::vector<Row> Rows;
};

const Register<Loops> Entry(
    {Topic::Viewing, "loops", "The heaviest loops, with their trip counts",
     R"(`reached` is how often control came to the loop, `iterations` how often its body
began, and `each` the one over the other. All are sums over the loop's contexts.

  bough loops
  bough loops --sort iterations --system show)"});

} // namespace
} // namespace bough::cli
