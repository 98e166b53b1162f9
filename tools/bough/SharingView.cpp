#include "SharingView.h"

#include "support/Text.h"

#include <fmt/core.h>
#include <ostream>

namespace bough::cli {

Profile SharingView::read(const Inputs &inputs) {
  Profile profile = inputs.read();
  try {
    Shared = sharing::analyze(profile);
  } catch (const Error &error) {
    throw Error(join(inputs.paths(), ", ") + ": " + error.what());
  }
  profile.metadata().preferredMetric = sharing::Communicated.name;
  return profile;
}

void SharingView::printHeader(const View &view, std::ostream &out) const {
  out << styled(fmt::format("communicated: {}{}", Shared.exact ? "" : "about ",
                            formatBytes(Shared.program.bytes)),
                Style::Bold, out);
  if (Shared.errorBytes)
    out << " ± " << formatBytes(Shared.errorBytes);
  out << fmt::format(" by {} in {}\n\n", counted(Shared.threads, "thread"),
                     describeRuns(view.profile.metadata()));
  if (const std::string limitation = Shared.limitation(); !limitation.empty())
    out << limitation << '\n';
}

void SharingView::writeHeader(JsonWriter &json) const {
  json.field("threads", Shared.threads);
  json.field("exact", Shared.exact);
  json.field("error", Shared.errorBytes);
  if (const std::string limitation = Shared.limitation(); !limitation.empty())
    json.field("limitation", limitation);
}

std::string formatBytes(Value bytes) {
  return formatValue(bytes, sharing::Communicated);
}

std::string describeThreads(const std::vector<unsigned> &threads) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < threads.size();
       first = ++last) {
    while (last + 1 < threads.size() && threads[last + 1] == threads[last] + 1)
      ++last;
    ranges.push_back(first == last
                         ? std::to_string(threads[first])
                         : fmt::format("{}-{}", threads[first], threads[last]));
  }
  return join(ranges, ", ");
}

} // namespace bough::cli
