// Folded stacks, as flamegraph.pl reads them: one line for each context that
// has a self value. The format cannot escape, so a `;` in a name becomes `:`.

#include "bough/Merge.h"
#include "bough/Names.h"
#include "export/Writers.h"
#include "model/Decimals.h"
#include "support/Text.h"

#include <algorithm>
#include <ostream>

namespace bough {

void writeFolded(const Profile &threaded, const WriteOptions &options,
                 std::ostream &out) {
  threaded.requireContexts("folded stacks");
  Profile profile = sumThreads(threaded);
  MetricId metric = options.metric ? options.metric : profile.defaultMetric();
  if (!metric)
    return;

  Column<FrameId, std::string> names = exportedNames(profile);
  for (std::string &name : names) {
    name = name.empty() ? "[unnamed]" : printable(name);
    std::replace(name.begin(), name.end(), ';', ':');
  }

  std::string stack;
  Column<ContextId, std::size_t> length(profile.size());
  for (ContextId context : profile.contexts()) {
    stack.resize(length[profile.parent(context)]);
    if (!stack.empty())
      stack += ';';
    stack += names[profile.frameId(context)];
    length[context] = stack.size();
    if (Value value = profile.self(metric)[context]; value != 0)
      out << stack << ' ' << plainNumber(value, profile.description(metric))
          << '\n';
  }
}

} // namespace bough
