#include "transform/Units.h"

#include "model/Decimals.h"
#include "transform/Copier.h"

#include <algorithm>

namespace bough {

static bool has(const Profile &profile, const Metric &metric) {
  return std::ranges::count(profile.metrics(), metric) > 0;
}

std::vector<Profile> inCommonUnits(std::span<const Profile> profiles) {
  std::vector<Profile> result(profiles.begin(), profiles.end());
  if (std::ranges::none_of(
          profiles, [](const Profile &it) { return has(it, DecimalSamples); }))
    return result;
  for (Profile &profile : result) {
    if (!has(profile, metrics::Samples))
      continue;
    Builder builder;
    builder.metric(DecimalSamples);
    Copier copier(profile, builder);
    copier.keepAll();
    copier.copyValues();
    profile = std::move(builder).finish();
  }
  return result;
}

} // namespace bough
