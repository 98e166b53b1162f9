#include "ContextTable.h"
#include "ViewCommand.h"

namespace bough::cli {
namespace {

class Hot : public ViewCommand<views::Hot> {
  void declareOwn(Options &options) override { Limit.declare(options); }

  views::Hot read(const Inputs &inputs) override {
    return views::hot(inputs.load(), inputs.selection());
  }

  void print(const views::Hot &hot, const Presenter &show,
             std::ostream &out) override {
    ContextTable table(show);
    for (const views::OutlineLine &line : views::outline(hot, Limit.rows)) {
      std::vector<FrameId> frames;
      for (std::size_t row : line.rows)
        frames.push_back(show.profile.frameId(hot.rows[row].context));
      std::string label = table.nameChain(frames);
      if (show.profile.frames()[frames.front()].isScope())
        label.insert(0, "  ");
      if (const Frame &last = show.profile.frames()[frames.back()];
          !last.isScope() && !last.file.empty())
        label += "  " + describePlace(last);
      table.add(hot.rows[line.rows.back()], std::move(label));
    }
    show.printHeader(out, collapses());
    table.print(out, "--limit 0");
    if (hot.rows.empty())
      out << "No context has any cost.\n";
  }

  RowLimit Limit{30};
};

const Register<Hot> Entry(
    {Topic::Viewing, "hot", "The hottest chain of calls and loops",
     R"(Each row is the heaviest child of the row above. The path ends where a context's
own cost is greater than that of any child. Contexts that only pass their cost
on share a row, as in `main > (12 more) > run`.

  bough hot
  bough hot --ignore parse            the hottest path that avoids `parse`)"});

} // namespace
} // namespace bough::cli
