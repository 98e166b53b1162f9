#ifndef BOUGH_REPORT_PARTS_H
#define BOUGH_REPORT_PARTS_H

#include "bough/views/View.h"
#include "support/JsonWriter.h"

#include <functional>
#include <string>

namespace bough::report {

/// The data of a page, as HTML. Each part is a JSON object, deflated and in
/// base64: the page unpacks only what it shows, and no text of the user's ever
/// meets the HTML parser. tools/report/src/data.ts describes the objects.
class Parts {
public:
  /// `fields` writes the fields of the object. `name` is plain ASCII.
  void add(std::string_view name,
           const std::function<void(JsonWriter &)> &fields);

  const std::string &html() const { return Html; }

private:
  std::string Html;
};

/// Has a view take a profile as it is, since it has been filtered already.
inline views::Selection asItIs(const Profile &profile, MetricId metric = {}) {
  return {.metric = metric ? profile.metrics()[metric].name : "",
          .system = SystemFrames::Show};
}

/// The unit by which the page writes a metric's values.
inline const char *unitOf(const MetricDescription &metric) {
  using enum MetricDescription::Notation;
  return metric.notation == Time      ? "nanoseconds"
         : metric.notation == Size    ? "bytes"
         : metric.notation == Decimal ? "billionths"
                                      : "count";
}

/// A field that is an array, with `project` of each element.
template <typename Range, typename Project>
void writeColumn(JsonWriter &json, std::string_view name, const Range &range,
                 Project project) {
  json.key(name).array([&] {
    for (const auto &element : range)
      json.value(std::invoke(project, element));
  });
}

} // namespace bough::report

#endif
