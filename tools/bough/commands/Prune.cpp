#include "bough/Prune.h"
#include "Reading.h"
#include "Storing.h"
#include "transform/Tags.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough::cli {
namespace {

class Prune : public Command {
  void declare(Options &options) override {
    Output.declare(options);
    options.each(
        "--below", "N%|N",
        [&](const std::string &value) {
          if (value.ends_with('%'))
            Limits.minShare = parsePercentage(value);
          else
            Limits.minValue = parseCount(value);
          HasLimit = true;
        },
        "Prune what costs less than this share or value");
    options.count("--max-depth", Limits.maxDepth, "Prune what lies deeper");
    options.count("--max-nodes", Limits.maxNodes, "Keep only the N heaviest");
    options.text("--matching", "REGEX", Pattern, "Prune such frames");
    options.flag("--functions", Functions,
                 "Prune functions of the call graph, not subtrees");
    Sources.declare(options);
  }

  int run() override {
    Output.check();
    if (!HasLimit && Limits.maxDepth == 0 && Limits.maxNodes == 0 &&
        Pattern.empty())
      throw Error("say what to prune, for instance with --below 1%");
    // Sum threads and tags first. Otherwise work that many of them share would
    // look light in each, and be pruned.
    Profile profile = Sources.read();
    if (!Sources.selection().needsTags())
      profile = sumTags(profile);
    Limits.metric = Sources.selection().metricIn(profile);

    std::set<const Frame *> matching;
    if (!Pattern.empty()) {
      for (FrameId frame : findFrames(profile, Pattern))
        matching.insert(&profile.frames()[frame]);
      if (matching.empty())
        printWarning(fmt::format("--matching \"{}\" matches nothing", Pattern));
      Limits.remove = [&](const Frame &frame, Value) {
        return matching.contains(&frame);
      };
    }
    Output.store((Functions ? pruneFunctions : prune)(profile, Limits));
    return Done;
  }

  Destination Output;
  Pruning Limits;
  std::string Pattern;
  bool HasLimit = false, Functions = false;
  Inputs Sources{SystemFrames::Show};
};

const Register<Prune> Entry(
    {Topic::Converting, "prune", "Shrink a profile, keeping its totals",
     R"(What is pruned becomes a `[pruned]` child of its parent, with all its costs and
counts. Threads and tags are summed unless --split is given. A value is in the
metric's own unit, which for time is nanoseconds.

  bough prune --below 1% -o small.bough
  bough prune --max-nodes 1000 --metric calls -o small.bough)"});

} // namespace
} // namespace bough::cli
