#include "Comparing.h"

#include "bough/IO.h"
#include "support/Text.h"

#include <cmath>
#include <fmt/core.h>
#include <future>

namespace bough::cli {

void InputPair::declare(Options &options) {
  options.argument("OLD", Old,
                   "A profile, a recording, a folder of them, or -");
  options.argument("NEW", New, "The same, after the change");
  selection.declare(options);
}

Diff InputPair::read(
    const std::function<void(const Profile &)> &inspect) const {
  if (Old == "-" && New == "-")
    throw Error("only one of OLD and NEW can be standard input");
  auto readSide = [&](const std::string &path) {
    Profile part = selection.apply(load(path));
    try {
      if (inspect)
        inspect(part);
    } catch (const Error &error) {
      throw Error(fmt::format("{}: {}", path, error.what()));
    }
    return part;
  };
  auto pending = std::async(std::launch::async, readSide, New);
  Profile before = readSide(Old), after = pending.get();
  printWarnings(before, Old + ": ");
  printWarnings(after, New + ": ");
  return {before, after};
}

std::string formatChange(const Delta &delta, const Metric &metric) {
  return (delta.change() > 0 ? "+" : "") + formatValue(delta.change(), metric);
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

void writeDelta(JsonWriter &json, const Delta &delta) {
  json.field("before", delta.before);
  json.field("after", delta.after);
  json.field("change", delta.change());
  json.field("relative", delta.relativeChange());
  json.field("significant", delta.isSignificant());
  if (delta.noise > 0)
    json.field("noise", std::round(delta.noise));
}

void writeDelta(JsonWriter &json, std::string_view key, const Delta &delta) {
  json.key(key).object([&] { writeDelta(json, delta); });
}

void writeWarnings(JsonWriter &json, const Diff &diff) {
  std::vector<std::string> warnings;
  for (const std::string &warning : warningsOf(diff.before()))
    warnings.push_back("old: " + warning);
  for (const std::string &warning : warningsOf(diff.after()))
    warnings.push_back("new: " + warning);
  json.list("warnings", warnings);
}

} // namespace bough::cli
