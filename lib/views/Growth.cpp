#include "bough/views/Growth.h"

#include "support/Numbers.h"
#include "views/Asking.h"
#include "views/Json.h"

#include <fmt/format.h>

namespace bough::views {

/// Sets `parameter` if it is empty and the runs have only one.
static double sizeOf(const Profile &profile, const std::string &name,
                     std::string &parameter) {
  std::set<std::string> values;
  for (const Run &run : profile.metadata().runs) {
    if (parameter.empty() && run.parameters.size() == 1)
      parameter = run.parameters.begin()->first;
    if (parameter.empty())
      throw Error("name the size of the input with --param");
    auto value = run.parameters.find(parameter);
    if (value == run.parameters.end())
      throw Error(fmt::format("{0}: the run has no parameter {1}; record it "
                              "with --param {1}=VALUE",
                              name, parameter));
    values.insert(value->second);
  }
  if (values.size() != 1)
    throw Error(fmt::format("{}: its runs differ in {}; give each size as an "
                            "input of its own",
                            name, parameter));
  try {
    return parseNumber(*values.begin());
  } catch (const Error &error) {
    throw Error(
        fmt::format("{}: parameter {}: {}", name, parameter, error.what()));
  }
}

Scaling growth(std::span<const Profile> profiles, const Selection &selection,
               const GrowthOptions &options) {
  Scaling view{options.parameter};
  std::vector<Profile> parts;
  std::vector<double> sizes = options.sizes;
  for (const Profile &profile : profiles) {
    const std::string name = parts.size() < options.names.size()
                                 ? options.names[parts.size()]
                                 : fmt::format("profile {}", parts.size() + 1);
    if (options.sizes.empty())
      sizes.push_back(sizeOf(profile, name, view.parameter));
    parts.push_back(
        selectPart(profile, selection, SystemFrames::CollapseKeepingCounts));
    addWarnings(view.warnings, parts.back().metadata(), name);
  }
  view.growth = fitGrowth(parts, sizes, selection.metric);
  return view;
}

void writeJson(std::ostream &out, const Scaling &view, Spelling spelling) {
  Json json(out, view.growth.tree, spelling);
  json.object([&] {
    json.field("parameter", view.parameter);
    json.list("sizes", view.growth.sizes);
    json.objects("contexts", view.growth.curves,
                 [&](const Growth::Curve &curve) {
                   json.frame(curve.context);
                   json.path(curve.context);
                   json.field("growth", nameOf(curve.fit.complexity));
                   json.field("quality", curve.fit.quality);
                   json.field("begins", curve.begins);
                   json.field("metric", curve.metric);
                   json.list("values", curve.values);
                 });
    json.list("warnings", view.warnings);
  });
}

} // namespace bough::views
