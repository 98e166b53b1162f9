#include "io/RankSum.h"

#include "formats/Sections.h"
#include "formats/Stored.h"
#include "transform/Summing.h"

#include <sstream>

namespace bough {

struct RankSum::State {
  Sum sum{/*keepThreads=*/false, Ranks::Runs};
};

RankSum::RankSum() : Self(std::make_unique<State>()) {}
RankSum::RankSum(RankSum &&) noexcept = default;
RankSum &RankSum::operator=(RankSum &&) noexcept = default;
RankSum::~RankSum() = default;

void RankSum::requireSummable(const Profile &a, const Profile &b) {
  bough::requireSummable(a, b);
}

void RankSum::add(Profile profile) { Self->sum.add(std::move(profile)); }

Profile RankSum::finish() && {
  std::optional<PartialSum> sum = std::move(Self->sum).finish();
  return sum ? conclude(std::move(*sum)) : Profile();
}

// A packed sum is empty, or has the sections of the stored format: one with the
// stored profile, and the others with the survey.

std::string RankSum::pack() && {
  std::optional<PartialSum> sum = std::move(Self->sum).finish();
  if (!sum)
    return "";
  const auto &[profile, survey] = *sum;
  std::ostringstream stored;
  writeStored(profile, {}, stored);
  std::vector<std::int64_t> sizes;
  std::vector<std::string> names, units;
  for (const std::vector<Metric> &set : survey.metricSets) {
    sizes.push_back(set.size());
    for (const Metric &metric : set) {
      names.push_back(metric.name);
      units.push_back(metric.unit);
    }
  }
  SectionWriter out;
  out.put("profile", std::vector{std::move(stored).str()});
  out.put("sizes", sizes);
  out.put("names", names);
  out.put("units", units);
  out.put("main",
          std::vector(survey.mainFiles.begin(), survey.mainFiles.end()));
  return out.payload();
}

void RankSum::addPacked(std::string_view bytes) {
  if (bytes.empty())
    return;
  std::vector<std::int64_t> sizes;
  std::vector<std::string> stored, names, units, mainFiles;
  SectionReader in(bytes);
  in.take("profile", stored);
  in.take("sizes", sizes);
  in.take("names", names);
  in.take("units", units);
  in.take("main", mainFiles);

  Survey survey{.mainFiles = {mainFiles.begin(), mainFiles.end()}};
  std::size_t next = 0;
  for (std::int64_t size : sizes) {
    std::vector<Metric> set;
    for (; std::ssize(set) < size; ++next)
      set.push_back({names.at(next), units.at(next)});
    survey.metricSets.insert(std::move(set));
  }
  Source source = Source::fromBytes("a partial sum", stored.at(0));
  Self->sum.add(PartialSum{readStored(source), std::move(survey)});
}

} // namespace bough
