#include "measure/Leaks.h"
#include "View.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <ostream>

namespace bough::cli {
namespace {

class ShowLeaks : public ViewCommand {
  void declareOwn(Options &options) override {
    options.flag("--runtime", Runtime,
                 "List the C and C++ runtimes' own blocks instead");
    Limit.declare(options);
  }
  const Metric *subject() const override { return &metrics::Leaked; }

  void prepare(const View &view) override { Found = findLeaks(view.profile); }

  void print(const View &view, std::ostream &out) override {
    view.printHeader(out);
    const std::vector<Held> &rows = Runtime ? Found.runtime : Found.program;
    Table table({"held", "blocks", "allocated in"});
    for (const Held &row : std::span(rows).first(Limit.of(rows.size())))
      table.add({formatValue(row.bytes, metrics::Leaked), grouped(row.blocks),
                 view.path(row.context)});
    table.print(out);
    if (rows.empty())
      out << "Nothing is held.\n";
    Limit.printRest(out, rows.size(), "context");

    Held own;
    for (const Held &row : Found.runtime)
      own.bytes += row.bytes, own.blocks += row.blocks;
    if (own.blocks > 0 && !Runtime)
      out << "\nThe C and C++ runtimes keep "
          << formatValue(own.bytes, metrics::Leaked) << " in "
          << counted(own.blocks, "block")
          << " for themselves; --runtime lists them.\n";
  }

  void write(const View &view, JsonWriter &json) override {
    const auto describe = [&](const Held &row) {
      view.writePath(json, row.context);
      json.field("bytes", row.bytes);
      json.field("blocks", row.blocks);
    };
    json.objects("leaks", Found.program, describe);
    json.objects("runtime", Found.runtime, describe);
  }

  bool Runtime = false;
  RowLimit Limit;
  Leaks Found;
};

const Register<ShowLeaks> Entry(
    {Topic::Measuring, "leaks", "Memory that is still held (--with memory)",
     R"(Lists what was not freed by the end, or by now in a running process, whether or not a
pointer to it is left.

  bough record --with memory -- ./app && bough leaks
  bough top --metric allocations         also: allocated, peak, leaked)"});

} // namespace
} // namespace bough::cli
