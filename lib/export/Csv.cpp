// A table after RFC 4180, with a row for each context, parents first. A call
// graph has a row for each function instead.

#include "bough/Costs.h"
#include "bough/Merge.h"
#include "bough/Names.h"
#include "export/Exporting.h"
#include "export/Writers.h"
#include "model/Decimals.h"
#include "support/Text.h"

#include <ostream>

namespace bough {

/// A spreadsheet runs a cell that begins like a formula, unless it gets a `'`.
static std::string cell(std::string_view raw) {
  std::string text = printable(raw);
  if (trim(text).find_first_of("=+-@") == 0)
    text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"") == std::string::npos)
    return text;
  std::string quoted = "\"";
  for (char c : text)
    quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

static Column<ContextId, Value> inclusiveCosts(const Profile &profile,
                                               MetricId metric) {
  Column<ContextId, Value> inclusive = profile.inclusive(metric);
  if (!profile.hasContexts()) {
    Column<FrameId, Cost> costs = functionCosts(profile, metric);
    for (ContextId context : profile.contexts())
      inclusive[context] = costs[profile.frameId(context)].inclusive;
  }
  return inclusive;
}

void writeCsv(const Profile &threaded, const WriteOptions &options,
              std::ostream &out) {
  Profile profile = sumThreads(threaded);
  std::vector<std::pair<MetricId, Column<ContextId, Value>>> columns;
  out << "id,parent,name,file,line,module";
  for (MetricId metric : allMetrics(profile, options)) {
    const std::string &name = profile.metrics()[metric].name;
    out << ',' << cell(name + "_self") << ',' << cell(name + "_inclusive");
    columns.emplace_back(metric, profile.selfCost(metric));
    columns.emplace_back(metric, inclusiveCosts(profile, metric));
  }
  out << '\n';

  Column<FrameId, std::string> cells = exportedNames(profile);
  for (FrameId id : cells.ids()) {
    const Frame &frame = profile.frames()[id];
    cells[id] = cell(cells[id]) + ',' + cell(frame.file) + ',' +
                (frame.line ? std::to_string(frame.line) : "") + ',' +
                cell(frame.module);
  }
  for (ContextId context : profile.contexts()) {
    out << context.index << ',' << profile.parent(context).index << ','
        << cells[profile.frameId(context)];
    for (const auto &[metric, column] : columns)
      out << ',' << plainNumber(column[context], profile.description(metric));
    out << '\n';
  }
}

} // namespace bough
