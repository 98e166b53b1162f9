#include "sharing/Structure.h"

#include <algorithm>

namespace bough::sharing {
namespace {

/// Keeps the workers that return about as much, for what they get, as the
/// median one does. A thread that feeds the master or takes its output differs
/// widely, and is no worker.
void keepAlike(std::vector<Worker> &workers) {
  constexpr double Unlike = 50;
  if (workers.empty())
    return;
  const auto yieldOf = [](const Worker &worker) {
    return double(worker.bytesBack) / worker.bytesOut;
  };
  std::vector<Worker> sorted = workers;
  std::ranges::sort(sorted, {}, yieldOf);
  const double usual = yieldOf(sorted[sorted.size() / 2]);
  std::erase_if(workers, [&](const Worker &worker) {
    return yieldOf(worker) > usual * Unlike || yieldOf(worker) < usual / Unlike;
  });
}

/// Whether most of what the workers put out goes back to the master. In a
/// pipeline it goes onward, and in a stencil or a ring to other workers.
bool workersReply(const MasterWorker &found, const Matrix &data) {
  Value replies = 0, output = 0;
  for (const Worker &worker : found.workers) {
    replies += data[worker.thread][found.master];
    output += data.produced(worker.thread);
  }
  return 2 * replies > output;
}

} // namespace

std::optional<MasterWorker> findMasterWorker(const Traffic &traffic,
                                             std::size_t threads) {
  constexpr double LeastThroughMaster = 0.8;
  // Leave out control data, since even true workers share the head of their
  // queue.
  const Matrix data = traffic.matrix(threads, Control);
  const Matrix all = traffic.matrix(threads);
  MasterWorker found;
  for (unsigned thread = 1; thread < threads; ++thread)
    if (data.load(thread) > data.load(found.master))
      found.master = thread;
  const unsigned master = found.master;

  // What the main thread has set up for another master's workers is just input.
  const Matrix live = master ? traffic.matrix(threads, Control | Setup) : data;

  for (unsigned thread = 0; thread < threads; ++thread)
    // The main thread is no worker if it has merely started the master and
    // heard of its end.
    if (live[master][thread] && live[thread][master] &&
        (thread != 0 || data.load(0) >= data.total() / Value(50 * threads)))
      found.workers.push_back(
          {thread, all[master][thread], all[thread][master]});
  keepAlike(found.workers);

  Value most = 0;
  for (const Worker &worker : found.workers) {
    found.bytesOut += worker.bytesOut;
    found.bytesBack += worker.bytesBack;
    most = std::max(most, worker.bytesOut + worker.bytesBack);
  }
  if (found.workers.size() < 2 ||
      live.load(master) < LeastThroughMaster * live.total() ||
      !workersReply(found, live))
    return std::nullopt;

  // In a row of three neighbours the middle one is a hub too. Unlike a master,
  // it receives about as much as it sends.
  if (found.workers.size() == 2 &&
      traffic.matrix(threads, Control | Serial).total() > data.total() / 2 &&
      std::abs(found.bytesOut - found.bytesBack) < found.bytesOut / 10)
    return std::nullopt;
  found.balance =
      double(found.bytesOut + found.bytesBack) / found.workers.size() / most;
  return found;
}

} // namespace bough::sharing
