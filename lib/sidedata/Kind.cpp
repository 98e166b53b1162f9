#include "sidedata/Kind.h"

#include "sidedata/Arguments.h"
#include "sidedata/CallSites.h"
#include "sidedata/Creator.h"
#include "sidedata/Flows.h"
#include "sidedata/LineTable.h"
#include "sidedata/Locks.h"
#include "sidedata/Memory.h"
#include "sidedata/Spread.h"
#include "sidedata/Timing.h"

#include <algorithm>

namespace bough::side {

const Kind *findKind(std::string_view name) {
  static constexpr const Kind *all[] = {
      &DurationBucket::Rules, &Extremes::Rules,      &Trace::Rules,
      &ArgumentCalls::Rules,  &ArgumentTime::Rules,  &HeldBlocks::Rules,
      &HeldBytes::Rules,      &WaitCount::Rules,     &WaitTime::Rules,
      &PastWait::Rules,       &LockOrder::Rules,     &Holding::Rules,
      &Awaiting::Rules,       &FunctionLines::Rules, &UncountedFunction::Rules,
      &UncountedLines::Rules, &RankCount::Rules,     &RankSpread::Rules,
      &FlowBytes::Rules,      &LineBytes::Rules,     &FalseAccesses::Rules,
      &ThreadCpu::Rules,      &Work::Rules,          &CallingLine::Rules,
      &Creator::Rules};
  const auto *found = std::ranges::find(all, name, &Kind::name);
  return found == std::end(all) ? nullptr : *found;
}

std::vector<Attachment> keepLater(std::string_view name, Attached later,
                                  Attached) {
  std::vector<Attachment> rows;
  for (const Attachment &row : later)
    if (row.name == name)
      rows.push_back(row);
  return rows;
}

std::vector<Attachment> keepGrowth(std::string_view name, Attached later,
                                   Attached earlier) {
  std::map<std::string_view, Value> before;
  for (const Attachment &row : earlier)
    if (row.name == name)
      before[row.bytes] += row.weight;
  std::vector<Attachment> rows;
  for (Attachment &row : keepLater(name, later, earlier))
    if (Value was = std::max<Value>(before[row.bytes], 0); row.weight > was)
      rows.emplace_back(row).weight -= was;
  return rows;
}

std::vector<Attachment> leaveOut(std::string_view, Attached, Attached) {
  return {};
}

} // namespace bough::side
