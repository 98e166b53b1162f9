#include "Reading.h"
#include "Storing.h"
#include "bough/views/Check.h"

namespace bough::cli {
namespace {

class Baseline : public Command {
  void declare(Options &options) override {
    Output.declare(options);
    Sources.declare(options);
  }

  int run() override {
    Output.check();
    if (Sources.selection().needsTags())
      throw Error("a baseline keeps all tags; choose one with `check --tag`");
    Profile baseline = views::baseline(Sources.load(/*keepThreads=*/true),
                                       Sources.selection());
    printWarnings(baseline.metadata());
    Output.store(baseline);
    return Done;
  }

  Destination Output;
  Inputs Sources{SystemFrames::CollapseKeepingCounts};
};

const Register<Baseline> Entry(
    {Topic::Comparing, "baseline",
     "Store only what `check` needs, to be committed",
     R"(A baseline holds the cost and the exact counts, with threads summed. If it is made
again from the same work, it has the same bytes. If the work varies, make it from
repeated runs. Give `check` the same filters.

  bough baseline profile.bough -o baseline.bough)"});

} // namespace
} // namespace bough::cli
