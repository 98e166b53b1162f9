#include "ContextTable.h"
#include "ViewCommand.h"

#include <fmt/core.h>

namespace bough::cli {
namespace {

class Hot : public ViewCommand<views::Hot> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Hot read(const Inputs &inputs) override {
    return views::hot(inputs.load(), inputs.selection());
  }

  void print(const views::Hot &hot, const Presenter &show,
             std::ostream &out) override {
    const std::vector<views::ContextRow> &path = hot.rows;
    ContextTable table(show);
    // A path that is too long loses its middle, as its end is the answer.
    std::size_t shown = Limit.of(path.size()), omitted = path.size() - shown;
    for (std::size_t step = 0; step < path.size(); ++step) {
      if (omitted > 0 && step == shown / 3) {
        table.addRest(path[step].inclusive,
                      fmt::format("({} more; --limit 0 shows all)", omitted));
        step += omitted;
      }
      const Frame &frame = show.profile.frame(path[step].context);
      std::string label = show.name(path[step].context),
                  place = describePlace(frame);
      if (frame.isScope())
        label.insert(0, "  ");
      else if (!place.empty())
        label += "  " + place;
      table.add(path[step], std::move(label));
    }
    show.printHeader(out, collapses());
    table.print(out);
    if (path.empty())
      out << "No context has any cost.\n";
  }

  RowLimit Limit{30};
};

const Register<Hot> Entry(
    {Topic::Viewing, "hot", "The hottest chain of calls and loops",
     R"(Each row is the heaviest child of the row above. The path ends where a context's
own cost is greater than that of any child.

  bough hot
  bough hot --ignore parse            the hottest path that avoids `parse`)"});

} // namespace
} // namespace bough::cli
