#include "compare/Evidence.h"

#include "bough/Check.h"
#include "bough/Costs.h"
#include "model/Endings.h"
#include "model/Placeholders.h"
#include "support/RunProperties.h"
#include "support/Text.h"
#include "transform/Copier.h"

#include <algorithm>
#include <fmt/format.h>

namespace bough {

std::string whyIncomplete(const Metadata &metadata) {
  for (const Run &run : metadata.runs)
    if (auto cause = run.properties.find(run_property::Incomplete);
        cause != run.properties.end())
      return cause->second;
  // The profiles of release 0.1 say it only in their warnings.
  for (const std::string &warning : metadata.warnings)
    for (const char *sign :
         {"some calls were not counted", "a child process could not write",
          "processes did not reach their end", "outlived the command",
          "was still running when the command ended"})
      if (warning.find(sign) != std::string::npos)
        return warning;
  return "";
}

void requireComplete(const Profile &profile) {
  for (const Run &run : profile.metadata().runs)
    if (isUnfinished(run))
      throw Error(
          run.ending == Ending::Running
              ? "the program is still running, so its counts are not final"
              : "the run was cut short, so its counts are not final");
  if (std::string cause = whyIncomplete(profile.metadata()); !cause.empty())
    throw Error("some of the run's work is missing, so it cannot be judged: " +
                cause);
  // Go by calls if possible, since a program takes time even if nothing in it
  // is instrumented.
  MetricId witness = profile.findMetric(metrics::Calls.name);
  if (!witness)
    witness = profile.defaultMetric();
  if (!witness || profile.total(witness) == 0)
    throw Error("the profile is empty, so there is nothing to check");
}

static std::set<std::int32_t> exitStatuses(const Metadata &metadata) {
  std::set<std::int32_t> statuses;
  for (const Run &run : metadata.runs)
    if (run.ending == Ending::Exited)
      statuses.insert(run.status);
  return statuses;
}

void requireSameEnding(const Diff &diff) {
  std::set<std::int32_t> expected = exitStatuses(diff.before());
  for (std::int32_t status : exitStatuses(diff.after()))
    if (status != 0 && !expected.empty() && !expected.contains(status))
      throw Error(
          fmt::format("the new run ended with exit status {} and the "
                      "old one did not, so their work is not comparable",
                      status));
}

static bool hasPlaceholder(const Profile &profile, std::string_view name) {
  return std::ranges::any_of(profile.frames(), [&](const Frame &frame) {
    return frame.kind == FrameKind::Placeholder && frame.name == name;
  });
}

bool hasCollapsed(const Profile &profile) {
  return hasPlaceholder(profile, placeholders::Collapsed);
}

bool hasMergedRecursion(const Profile &profile) {
  return hasPlaceholder(profile, placeholders::Recursion);
}

Profile byFunction(const Profile &profile) {
  Builder builder;
  Copier copier(profile, builder);
  FrameId internals = builder.placeholder(placeholders::Internals);
  FrameId loops = builder.frame({.kind = FrameKind::Loop,
                                 .name = std::string(placeholders::Loops),
                                 .owner = internals});
  for (ContextId context : profile.contexts()) {
    FrameId id = profile.frameId(context);
    const Frame &function = profile.frames()[functionOf(profile, id)];
    bool isScope = profile.frame(context).isScope();
    if (function.system || function.name == placeholders::Internals) {
      copier.mapFrame(id, isScope ? loops : internals);
      copier.keepUnder(context, isScope ? builder.child(Root, internals,
                                                        copier.thread(context))
                                        : Root);
    } else if (!isScope && function.kind == FrameKind::Function) {
      copier.keepUnder(context, Root);
    } else {
      copier.keep(context);
    }
  }
  copier.copyValues({.locations = false, .attachments = false});
  return std::move(builder).finish();
}

std::vector<std::string> compareBuilds(const Metadata &before,
                                       const Metadata &after) {
  auto valuesOf = [](const Metadata &side, const char *property) {
    std::set<std::string> values;
    for (const Run &run : side.runs)
      if (auto found = run.properties.find(property);
          found != run.properties.end())
        values.insert(found->second);
    return join(std::vector(values.begin(), values.end()), "; ");
  };
  std::vector<std::string> remarks;
  for (auto [property, what] :
       {std::pair(run_property::Compiler, "by another compiler"),
        {run_property::Flags, "with other flags"}})
    if (std::string was = valuesOf(before, property),
        is = valuesOf(after, property);
        !was.empty() && !is.empty() && was != is)
      remarks.push_back(fmt::format(
          "the old profile was built {} ({}; now {}), which changes "
          "the cost of the same source",
          what, was, is));
  return remarks;
}

} // namespace bough
