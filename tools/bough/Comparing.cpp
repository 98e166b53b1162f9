#include "Comparing.h"

#include "bough/IO.h"
#include "io/Inputs.h"
#include "support/Text.h"

#include <cmath>
#include <fmt/format.h>
#include <future>

namespace bough::cli {

void InputPair::declare(Options &options) {
  options.argument("OLD", oldPath,
                   "A profile, a recording, a folder of them, or -");
  options.argument("NEW", newPath, "The same, after the change");
  options.each(
      "--trace-metadata", "FILE",
      [this](const std::string &path) {
        if (TraceMetadata.size() == 2)
          throw Error("expected one file for both traces, or one for each");
        TraceMetadata.push_back(path);
      },
      "What the numbers in Perun's raw traces stand for.\n"
      "Give it twice if OLD and NEW have different files");
  declareDebugFolders(options);
  Chosen.declare(options);
}

std::pair<Profile, Profile> InputPair::load() const {
  if (oldPath == "-" && newPath == "-")
    throw Error("only one of OLD and NEW can be standard input");
  auto loadSide = [&](const std::string &path, const std::string &metadata) {
    const std::vector<Reader> readers = readersWithTraceMetadata(metadata);
    return bough::load(
        path, {.readers = readers, .keepTags = selection().needsTags()});
  };
  auto after = std::async(std::launch::async, loadSide, newPath,
                          TraceMetadata.empty() ? "" : TraceMetadata.back());
  Profile before =
      loadSide(oldPath, TraceMetadata.empty() ? "" : TraceMetadata.front());
  return {before, after.get()};
}

void InputPair::printWarnings(const Diff &diff) const {
  cli::printWarnings(diff.before(), oldPath + ": ");
  cli::printWarnings(diff.after(), newPath + ": ");
}

std::string formatChange(const Delta &delta, const MetricDescription &metric) {
  return (delta.change() > 0 ? "+" : "") + metric.format(delta.change());
}

std::string formatRelativeChange(const Delta &delta, Presence presence) {
  if (presence == Presence::New && delta.before == 0)
    return "new";
  if (presence == Presence::Removed)
    return "removed";
  double percent = 100 * delta.relativeChange();
  if (std::isinf(percent))
    return "from 0";
  if (percent == 0)
    return "0%";
  if (percent >= 1e4)
    return fmt::format("{:.0f}x", percent / 100 + 1);
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 9.95 ? 1 : 0);
}

std::string formatCounts(const Delta &delta) {
  if (delta.change() == 0)
    return formatCount(delta.after);
  return fmt::format("{} -> {}", grouped(delta.before), grouped(delta.after));
}

Style styleOf(const Delta &delta) {
  if (!delta.isSignificant())
    return Style::Plain;
  return delta.change() > 0 ? Style::Red : Style::Green;
}

} // namespace bough::cli
