#include "measure/Threads.h"

#include "bough/Traversal.h"
#include "measure/Vocabulary.h"

#include <algorithm>

namespace bough {

std::vector<ThreadLife> threadLives(const Profile &profile) {
  const auto runOf = [&](ThreadId id) {
    const std::vector<Run> &runs = profile.metadata().runs;
    const std::uint32_t index = profile.threads()[id].run;
    return index < runs.size() ? runs[index] : Run();
  };
  const auto since = [](Value time, Value origin) {
    return time > origin && origin >= 0 ? time - origin : 0;
  };

  Column<ThreadId, ThreadLife> lives;
  for (ThreadId id : profile.threads().ids()) {
    const Thread &thread = profile.threads()[id];
    const Run run = runOf(id);
    const Value start = since(thread.startNanos, run.startNanos);
    lives.push_back({id, start,
                     std::max(start, thread.endNanos ? since(thread.endNanos,
                                                             run.startNanos)
                                                     : run.wallNanos),
                     thread.endNanos != 0});
  }

  const MetricId waited = profile.findMetric(metrics::Waited.name);
  const auto waits = waited ? profile.inclusive(waited)
                            : Column<ContextId, Value>(profile.size());
  const auto sizeOf = [&](ContextId root) {
    return root ? profile.subtreeEnd(root).index - root.index : 0;
  };
  for (ContextId root : Children(profile, Root)) {
    if (!profile.thread(root))
      continue;
    ThreadLife &life = lives[profile.thread(root)];
    life.waited += waits[root];
    // Constructors are roots too, but small ones.
    if (profile.frame(root).kind == FrameKind::Function &&
        sizeOf(root) > sizeOf(life.routine))
      life.routine = root;
  }
  forEachAttached(profile, attachments::PastWait,
                  [&](const Attachment &attachment, const Fields &fields) {
                    if (const ThreadId id = profile.thread(attachment.context);
                        id && attachment.weight > 0)
                      lives[id].waits.push_back(
                          {fields.text(0),
                           since(fields.number(1), runOf(id).startNanos),
                           fields.number(2)});
                  });
  for (ThreadLife &life : lives)
    std::ranges::sort(life.waits, {}, &ThreadLife::Wait::start);
  return std::move(lives);
}

} // namespace bough
