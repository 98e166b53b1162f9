#include "View.h"

#include "bough/Names.h"
#include "bough/Traversal.h"
#include "measure/Vocabulary.h"
#include "support/Text.h"

#include <algorithm>
#include <fmt/core.h>
#include <iostream>

namespace bough::cli {

void Presentation::declare(Options &options) {
  options.flag("--json", json, "Write JSON, with every row");
  options.flag("--full-names", fullNames, "Do not shorten C++ names");
}

static Column<FrameId, std::string> namesOf(const Profile &profile,
                                            const Presentation &presentation) {
  if (!presentation.fullNames)
    return presentation.json ? exportedNames(profile) : displayNames(profile);
  Column<FrameId, std::string> names;
  for (const Frame &frame : profile.frames())
    names.push_back(fullName(frame));
  return names;
}

View::View(Profile shown, MetricId metric, const Presentation &presentation)
    : profile(std::move(shown)), metric(metric), total(profile.total(metric)),
      Calls(profile.findMetric(metrics::Calls.name)),
      Iterations(profile.findMetric(metrics::Iterations.name)),
      Names(namesOf(profile, presentation)) {}

std::string View::path(ContextId context, std::size_t width,
                       ContextId top) const {
  constexpr std::string_view separator = " > ";
  std::vector<std::string> shown;
  std::size_t used = 0, omitted = 0;
  for (ContextId step : PathToRoot(profile, context)) {
    used += name(step).size() + separator.size();
    bool isOutermost = profile.parent(step) == top;
    // A caller is always named, as it is what makes a context.
    if (!isOutermost && shown.size() >= 3 && used > width) {
      ++omitted;
      continue;
    }
    if (omitted > 0)
      shown.push_back(fmt::format("({} more)", omitted));
    shown.push_back(name(step));
    if (isOutermost)
      break;
  }
  std::reverse(shown.begin(), shown.end());
  return join(shown, separator);
}

void View::remarkOnCollapsedFrames() {
  Value inside = 0;
  for (ContextId context : profile.contexts())
    if (profile.frame(context).system)
      inside += profile.self(metric)[context];
  if (inside > 0 && description() == metrics::Calls)
    Remark = "Calls among system headers are left out; --system show has them";
  else if (inside > 0 && inside >= total / 4)
    Remark = share(inside) +
             " is inside system headers; --system show opens their frames";
}

void View::printHeader(std::ostream &out) const {
  out << styled(printable(description().name) + ": " + format(total),
                Style::Bold, out)
      << " in " << describeRuns(profile.metadata()) << '\n';
  if (!Remark.empty())
    out << styled(Remark, Style::Faint, out) << '\n';
  out << '\n';
}

void View::writeHeader(JsonWriter &json) const {
  json.field("metric", description().name);
  json.field("unit", description().unit);
  json.field("total", total);
  json.field("runs", profile.metadata().runs.size());
  json.list("warnings", warningsOf(profile.metadata()));
}

void View::writeFrame(JsonWriter &json, FrameId id) const {
  constexpr const char *kindNames[] = {"function", "loop", "region", "library",
                                       "placeholder"};
  const Frame &frame = profile.frames()[id];
  json.field("name", name(id));
  if (frame.kind != FrameKind::Function)
    json.field("kind", kindNames[static_cast<int>(frame.kind)]);
  if (!frame.name.empty() && frame.name != name(id))
    json.field("symbol", frame.name);
  if (!frame.file.empty())
    json.field("file", frame.file);
  if (frame.line != 0)
    json.field("line", frame.line);
  if (!frame.module.empty())
    json.field("module", frame.module);
}

void View::writePath(JsonWriter &json, ContextId context,
                     std::string_view key) const {
  std::vector<std::string> names;
  for (ContextId step : PathToRoot(profile, context))
    names.push_back(name(step));
  std::reverse(names.begin(), names.end());
  json.list(key, names);
}

void View::writeCounts(JsonWriter &json, ContextId context) const {
  if (Calls)
    json.field("calls", calls(context));
  if (Iterations && profile.frame(context).kind == FrameKind::Loop)
    json.field("iterations", iterations(context));
}

void ViewCommand::declare(Options &options) {
  Sources.selection = Selection(systemFrames());
  declareOwn(options);
  Appearance.declare(options);
  Sources.declare(options);
}

int ViewCommand::run() {
  Profile profile = read(Sources);
  if (const Metric *needed = subject()) {
    requireMetric(profile, needed->name);
    profile.metadata().preferredMetric = needed->name;
  }
  View view(profile, Sources.selection.metric(profile), Appearance);
  view.metricWasNamed = !Sources.selection.metricName().empty();
  if (Sources.selection.collapses() && !subject())
    view.remarkOnCollapsedFrames();
  prepare(view);
  if (Appearance.json) {
    JsonWriter json(std::cout);
    json.object([&] {
      view.writeHeader(json);
      write(view, json);
    });
  } else {
    print(view, std::cout);
  }
  return Done;
}

} // namespace bough::cli
