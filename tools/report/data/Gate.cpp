#include "Gate.h"

#include "Comparison.h"
#include "bough/views/Check.h"

namespace bough::report {

using views::Judgement;

static bool canBeJudged(const Profile &profile) {
  return std::ranges::any_of(profile.metrics().ids(), [&](MetricId metric) {
    return profile.description(metric).checked;
  });
}

static void writeCost(JsonWriter &json, const Judgement &judged,
                      const Judgement::Verdict &whole, FrameTable &frames) {
  writeDelta(json, "total", whole.cost);
  writePlaces(json, whole.explanation, frames);
  json.field("perIteration", judged.perIteration);
  json.field("partCount", judged.parts.size());
  json.objects("parts", firstFindings(judged.parts),
               [&](const Judgement::Verdict &part) {
                 json.field("frame", frames.row(part.part));
                 json.field("presence", static_cast<int>(part.presence));
                 json.field("failed", part.failed);
                 writeDelta(json, "total", part.cost);
                 writePlaces(json, part.explanation, frames);
               });
}

static void writeJudgement(JsonWriter &json, const Judgement &judged) {
  FrameTable frames(judged.diff.tree());
  json.list("metrics", judged.metrics);
  json.field("threshold", judged.tolerance.threshold);
  json.field("floor", judged.tolerance.floor);
  json.list("remarks", judged.remarks);
  json.list("warnings", judged.warnings);
  json.field("regressionCount", judged.regressions.size());
  json.objects(
      "regressions", firstFindings(judged.regressions),
      [&](const Regression &regression) {
        const Increase &cause = regression.cause;
        frames.writePath(json, "path", cause.context);
        json.field("metric", cause.metric);
        json.field("unit", unitOf(judged.diff.description(cause.metric)));
        json.field("presence",
                   static_cast<int>(judged.diff.presence(cause.context)));
        json.field("inclusive", cause.inclusive);
        writeDelta(json, "delta", cause.delta);
      });
  if (judged.whole)
    json.key("cost").object(
        [&] { writeCost(json, judged, *judged.whole, frames); });
  frames.write(json);
}

void addGate(Parts &parts, const Profile &before, const Profile &after,
             const views::Selection &selection) {
  if (!canBeJudged(before) || !canBeJudged(after))
    return;
  try {
    const Judgement judged =
        views::check(before, after, selection,
                     {.beforeName = "the base", .afterName = "this profile"});
    parts.add("gate", [&](JsonWriter &json) { writeJudgement(json, judged); });
  } catch (const Error &error) {
    parts.add("gate",
              [&](JsonWriter &json) { json.field("refusal", error.what()); });
  }
}

} // namespace bough::report
