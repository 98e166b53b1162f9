#include "measure/Vocabulary.h"

#include "abi/Measures.h"
#include "support/Text.h"

#include <algorithm>
#include <charconv>

namespace bough {

Fields::Fields(const Attachment &attachment) {
  for (std::string_view rest = attachment.bytes; !rest.empty();)
    Items.emplace_back(takeUntil(rest, '\0'));
}

Fields &Fields::operator<<(std::string_view text) {
  Items.emplace_back(text);
  return *this;
}

std::string Fields::bytes() const {
  return join(Items, std::string_view("\0", 1));
}

Value Fields::number(std::size_t index) const {
  Value value = 0;
  if (index < size())
    std::from_chars(Items[index].data(),
                    Items[index].data() + Items[index].size(), value);
  return value;
}

std::string howToMeasure(std::string_view metric) {
  const auto isOneOf = [&](std::initializer_list<Metric> list) {
    return std::ranges::count(list, metric, &Metric::name) > 0;
  };
  if (isOneOf({metrics::Wall}))
    return "build with --bough-mode=timed";
  if (isOneOf({metrics::Executions}) || metric.starts_with("ops-"))
    return "build with --bough-mode=lines";
  if (isOneOf({metrics::Allocations, metrics::Allocated, metrics::Peak,
               metrics::Leaked}))
    return "run with `bough record --with memory`";
  if (isOneOf({metrics::Waits, metrics::Waited}))
    return "run with `bough record --with locks`";
  if (std::ranges::count(abi::EventNames, metric) > 0)
    return "run with `bough record --with counters`, on a machine that counts "
           "it";
  return "";
}

MetricId requireMetric(const Profile &profile, const std::string &name) try {
  return profile.metric(name);
} catch (const Error &error) {
  const std::string remedy = howToMeasure(name);
  throw Error(error.what() +
              (remedy.empty() ? "" : "; to measure it, " + remedy));
}

} // namespace bough
