#include "View.h"
#include "bough/Costs.h"
#include "bough/Names.h"
#include "bough/Traversal.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

class Top : public ViewCommand {
  struct Row {
    std::string name;
    Cost cost;
    Value calls = 0;
    FrameId frame; ///< None if the row is no single frame.
  };

  void declareOwn(Options &options) override {
    options.choice(
        "--by",
        {"function", "file", "module", "line", "symbol", "region", "thread"},
        By, "What a row is");
    options.choice("--sort", {"self", "inclusive", "calls"}, Order, "Order by");
    Limit.declare(options);
  }

  Profile read(const Inputs &inputs) override {
    if (By == "thread")
      return split(inputs.read(/*keepThreads=*/true), Split::ByThread);
    return inputs.read();
  }

  void prepare(const View &view) override {
    if (By == "function" || By == "region")
      addFrames(view);
    else if (By == "file" || By == "module")
      addGroups(view, By == "file" ? &Frame::file : &Frame::module);
    else if (By == "thread")
      addThreads(view);
    else
      addLocations(view);

    // A placeholder matters only for the metrics that it holds.
    std::erase_if(Rows, [](const Row &row) {
      return row.cost == Cost() && row.name.starts_with('[');
    });
    auto rank = [byCalls = Order == "calls",
                 byInclusive = Order == "inclusive"](const Row &row) {
      return std::tuple(byCalls ? row.calls : 0,
                        byInclusive ? row.cost.inclusive : 0, row.cost.self,
                        row.cost.inclusive, row.calls);
    };
    std::ranges::stable_sort(Rows, std::greater(), rank);
  }

  void addFrames(const View &view) {
    const Profile &profile = view.profile;
    bool regions = By == "region";
    auto costsOf = regions ? frameCosts : functionCosts;
    Column<FrameId, Cost> costs = costsOf(profile, view.metric), calls;
    if (MetricId metric = profile.findMetric(metrics::Calls.name))
      calls = costsOf(profile, metric);
    for (FrameId id : profile.frames().ids())
      if (const Frame &frame = profile.frames()[id];
          regions ? frame.kind == FrameKind::Region : !frame.owner)
        Rows.push_back(
            {view.name(id), costs[id], calls.empty() ? 0 : calls[id].self, id});
  }

  void addGroups(const View &view, std::string Frame::*field) {
    auto groupOf = [&](const Frame &frame) -> std::string {
      if (!(frame.*field).empty())
        return frame.*field;
      return frame.kind == FrameKind::Function ? "[unknown]" : fullName(frame);
    };
    std::map<std::string, Cost> calls;
    if (MetricId metric = view.profile.findMetric(metrics::Calls.name))
      calls = groupCosts(view.profile, metric, groupOf);
    for (const auto &[name, cost] :
         groupCosts(view.profile, view.metric, groupOf))
      Rows.push_back({name, cost, calls[name].self});
  }

  void addThreads(const View &view) {
    Column<ContextId, Value> cost = view.profile.inclusive(view.metric),
                             calls(cost.size());
    if (MetricId metric = view.profile.findMetric(metrics::Calls.name))
      calls = view.profile.inclusive(metric);
    for (ContextId thread : Children(view.profile, Root))
      Rows.push_back(
          {view.name(thread), {cost[thread], cost[thread]}, calls[thread]});
  }

  std::string nameOf(const Location &location) const {
    if (By == "line" && !location.file.empty())
      return location.line == 0
                 ? location.file
                 : fmt::format("{}:{}", location.file, location.line);
    if (By == "symbol" && !location.symbol.empty())
      return location.symbol;
    return location.module.empty()
               ? "[unknown]"
               : fmt::format("[{}]", baseName(location.module));
  }

  void addLocations(const View &view) {
    std::map<std::string, Value> sums;
    Value unknown = view.total;
    for (const LocatedValue &row : view.profile.locatedValues())
      if (row.metric == view.metric) {
        sums[nameOf(view.profile.locations()[row.location])] += row.value;
        unknown -= row.value;
      }
    if (sums.empty() && view.total != 0)
      throw Error(fmt::format("the profile does not say at which {} its {} "
                              "arose; sampled metrics such as cpu do",
                              By, view.description().name));
    if (unknown != 0)
      sums["[unknown]"] += unknown;
    for (const auto &[name, sum] : sums)
      Rows.push_back({name, {sum, sum}});
  }

  std::string label(const Row &row) const {
    if (By == "symbol")
      return shortName({.name = row.name});
    bool isPath = By == "line" || By == "file" || By == "module";
    return isPath ? std::string(trailingComponents(row.name, 3)) : row.name;
  }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    bool nests = By != "line" && By != "symbol" && By != "thread";
    bool showCalls = view.description() != metrics::Calls;
    Table table({"self", "", "inclusive", "", "calls", By});
    for (const Row &row : std::span(Rows).first(Limit.of(Rows.size())))
      table.add({view.format(row.cost.self), view.share(row.cost.self),
                 nests ? view.format(row.cost.inclusive) : "",
                 nests ? view.share(row.cost.inclusive) : "",
                 showCalls ? formatCount(row.calls) : "", label(row)});
    table.print(out);
    if (Rows.empty())
      out << "The profile holds no " << By << ".\n";
    Limit.printRest(out, Rows.size(), By);
  }

  void write(const View &view, JsonWriter &json) override {
    json.objects(By + 's', Rows, [&](const Row &row) {
      if (row.frame)
        view.writeFrame(json, row.frame);
      else
        json.field("name", row.name);
      json.field("self", row.cost.self);
      json.field("inclusive", row.cost.inclusive);
      if (row.calls != 0)
        json.field("calls", row.calls);
    });
  }

  std::string By = "function", Order = "self";
  RowLimit Limit;
  std::vector<Row> Rows;
};

const Register<Top> Entry(
    {Topic::Viewing, "top", "The heaviest functions, files, lines or threads",
     R"(`self` is the cost of a function's own code and loops. `inclusive` adds all that
it calls, and counts recursion once. A symbol is a function of the machine code,
with all that was inlined into it.

  bough top                           the newest run in this folder
  bough top --metric calls app.bough
  bough top --by line --focus parse   the hottest lines under `parse`)"});

} // namespace
} // namespace bough::cli
