#include "bough/views/Leaks.h"
#include "ViewCommand.h"

namespace bough::cli {
namespace {

class ShowLeaks : public ViewCommand<views::Leaks> {
  using Held = views::Leaks::Row;

  void declareOwn(Options &options) override {
    options.flag("--runtime", Runtime,
                 "List the C and C++ runtimes' own blocks instead");
    Limit.declare(options);
  }

  views::Leaks read(const Inputs &inputs) override {
    return views::leaks(inputs.load(), inputs.selection());
  }

  void print(const views::Leaks &leaks, const Presenter &show,
             std::ostream &out) override {
    show.printHeader(out);
    const std::vector<Held> &rows = Runtime ? leaks.runtime : leaks.program;
    Table table({"held", "blocks", "allocated in"});
    for (const Held &row : Limit.first(rows))
      table.add({formatBytes(row.bytes), grouped(row.blocks),
                 show.path(row.context)});
    table.print(out);
    if (rows.empty())
      out << "Nothing is held.\n";
    Limit.printRest(out, rows.size(), "context");

    Held own;
    for (const Held &row : leaks.runtime)
      own.bytes += row.bytes, own.blocks += row.blocks;
    if (own.blocks > 0 && !Runtime)
      out << "\nThe C and C++ runtimes keep " << formatBytes(own.bytes)
          << " in " << counted(own.blocks, "block")
          << " for themselves; --runtime lists them.\n";
  }

  bool Runtime = false;
  RowLimit Limit;
};

const Register<ShowLeaks> Entry(
    {Topic::Measuring, "leaks", "Memory that is still held (--with memory)",
     R"(Lists what was not freed by the end, or by now in a running process, whether or not a
pointer to it is left.

  bough record --with memory -- ./app && bough leaks
  bough top --metric allocations         also: allocated, peak, leaked)"});

} // namespace
} // namespace bough::cli
