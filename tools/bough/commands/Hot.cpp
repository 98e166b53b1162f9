#include "ContextTable.h"
#include "bough/Costs.h"

#include <fmt/core.h>
#include <ostream>

namespace bough::cli {
namespace {

class Hot : public ViewCommand {
  void declareOwn(Options &options) override { Limit.declare(options); }

  void prepare(const View &view) override {
    view.profile.requireContexts("a hot path");
    Path = hotPath(view.profile, view.metric);
  }

  void print(const View &view, std::ostream &out) override {
    ContextTable table(view);
    // A path that is too long loses its middle, as its end is the answer.
    std::size_t shown = Limit.of(Path.size()), omitted = Path.size() - shown;
    for (std::size_t step = 0; step < Path.size(); ++step) {
      if (omitted > 0 && step == shown / 3) {
        table.addRest(table.inclusive(Path[step]),
                      fmt::format("({} more; --limit 0 shows all)", omitted));
        step += omitted;
      }
      const Frame &frame = view.profile.frame(Path[step]);
      std::string label = view.name(Path[step]), place = describePlace(frame);
      if (frame.isScope())
        label.insert(0, "  ");
      else if (!place.empty())
        label += "  " + place;
      table.add(Path[step], std::move(label));
    }
    view.printHeader(out);
    table.print(out);
    if (Path.empty())
      out << "No context has any cost.\n";
  }

  void write(const View &view, JsonWriter &json) override {
    ContextTable table(view);
    json.objects("path", Path,
                 [&](ContextId context) { table.write(json, context); });
  }

  RowLimit Limit{30};
  std::vector<ContextId> Path;
};

const Register<Hot> Entry(
    {Topic::Viewing, "hot", "The hottest chain of calls and loops",
     R"(Each row is the heaviest child of the row above. The path ends where a context's
own cost is greater than that of any child.

  bough hot
  bough hot --ignore parse            the hottest path that avoids `parse`)"});

} // namespace
} // namespace bough::cli
