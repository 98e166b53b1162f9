#include "Tags.h"

#include "Ranking.h"

namespace bough::report {

std::vector<std::string> heaviestTags(const Profile &tagged,
                                      std::size_t count) {
  std::vector<std::string> tags = tagsOf(tagged);
  if (tags.size() <= count)
    return tags;

  using TagId = Id<struct TagTag>;
  const MetricId metric = tagged.defaultMetric();
  Ranking<TagId> ranking(tags.size());
  for (std::size_t tag = 0; tag < tags.size(); ++tag)
    ranking.claim(TagId(tag), double(withTag(tagged, tags[tag]).total(metric)));
  std::vector<std::string> heaviest;
  for (TagId tag : ranking.heaviest(count))
    heaviest.push_back(tags[tag.index]);
  return heaviest;
}

std::vector<Profile> workUnder(const Profile &tagged,
                               std::span<const std::string> tags) {
  const std::vector<std::string> present = tagsOf(tagged);
  std::vector<Profile> work;
  for (const std::string &tag : tags)
    work.push_back(std::ranges::count(present, tag)
                       ? withTag(tagged, tag)
                       : filter(tagged, {.ignore = ".*"}));
  return work;
}

void addTagTotals(Parts &parts, const std::string &name,
                  std::span<const Profile> work) {
  parts.add("tags/" + name, [&](JsonWriter &json) {
    json.objects("tags", work, [&](const Profile &profile) {
      writeColumn(json, "totals", profile.metrics().ids(),
                  [&](MetricId metric) { return profile.total(metric); });
    });
  });
}

} // namespace bough::report
