#include "sharing/Structure.h"

#include <algorithm>

namespace bough::sharing {
namespace {

/// Whether most workers swap data with another, even a little. Then the hub
/// only sets up a stencil or a ring, and collects its result.
bool workersCooperate(const MasterWorker &found, const Matrix &data) {
  const auto cooperating =
      std::ranges::count_if(found.workers, [&](const Worker &worker) {
        return std::ranges::any_of(found.workers, [&](const Worker &other) {
          return data[other.thread][worker.thread] >
                 data.load(worker.thread) / 1000;
        });
      });
  return 2 * std::size_t(cooperating) > found.workers.size();
}

} // namespace

std::optional<MasterWorker> findMasterWorker(const Traffic &traffic,
                                             std::size_t threads) {
  constexpr double LeastThroughMaster = 0.9;
  // Workers do share the head of their queue.
  const Matrix data = traffic.matrix(threads, Control);
  const Matrix all = traffic.matrix(threads);
  MasterWorker found;
  for (unsigned thread = 1; thread < threads; ++thread)
    if (data.load(thread) > data.load(found.master))
      found.master = thread;
  const unsigned master = found.master;

  Value most = 0, throughMaster = 0;
  for (unsigned thread = 0; thread < threads; ++thread) {
    if (!data[master][thread] || !data[thread][master])
      continue;
    const Worker worker{thread, all[master][thread], all[thread][master]};
    // The main thread may just have started the master and heard of its end.
    if (thread == 0 && data.load(0) < data.total() / Value(50 * threads))
      continue;
    found.workers.push_back(worker);
    found.bytesOut += worker.bytesOut;
    found.bytesBack += worker.bytesBack;
    most = std::max(most, worker.bytesOut + worker.bytesBack);
    throughMaster += data[master][thread] + data[thread][master];
  }
  if (found.workers.size() < 2 ||
      throughMaster < LeastThroughMaster * data.total() ||
      workersCooperate(found, traffic.matrix(threads, Control | Setup)))
    return std::nullopt;

  // The middle one of three neighbours is a hub too, but an even-handed one.
  if (found.workers.size() == 2 &&
      traffic.matrix(threads, Control | Serial).total() > data.total() / 2 &&
      std::abs(found.bytesOut - found.bytesBack) < found.bytesOut / 10)
    return std::nullopt;
  found.balance =
      double(found.bytesOut + found.bytesBack) / found.workers.size() / most;
  return found;
}

} // namespace bough::sharing
