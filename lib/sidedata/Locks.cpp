#include "sidedata/Locks.h"

#include <map>

namespace bough::side {

std::vector<Attachment> clipPastWaits(std::string_view name, Attached later,
                                      Attached earlier) {
  std::map<Value, Value> nanosByStart;
  for (const Row<PastWait> &row : read<PastWait>(earlier))
    nanosByStart[row.data.start] = row.data.nanos;
  std::vector<Attachment> rows;
  for (auto &[context, wait, weight] :
       read<PastWait>(keepGrowth(name, later, earlier))) {
    const Value before = std::max<Value>(nanosByStart[wait.start], 0);
    if (wait.nanos <= before)
      continue;
    addChecked(wait.start, before, "a wait's times");
    wait.nanos -= before;
    rows.push_back(encode(wait, weight));
  }
  return rows;
}

} // namespace bough::side
