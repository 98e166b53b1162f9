#include "sharing/Statistics.h"

#include "sharing/Structure.h"

#include <algorithm>

namespace bough::sharing {

static double share(double part, double whole) {
  return whole > 0 ? part / whole : 0;
}

static double sameCodeOf(const Scope &scope, const std::vector<Stage> &roles) {
  double inCommon = 0, all = 0;
  for (const std::map<unsigned, Value> &readers : scope.places) {
    for (const Stage &role : roles) {
      double own = 0, others = 0;
      for (const auto &[thread, bytes] : readers)
        (std::ranges::count(role.threads, thread) ? own : others) += bytes;
      all += own;
      inCommon += others > own / 10 ? own : 0;
    }
  }
  return share(inCommon, all);
}

Shape::Shape(const Matrix &matrix) {
  const std::vector<unsigned> active = matrix.activeThreads();
  const double total = matrix.total();
  threads = active.size();
  if (threads < 2)
    return;
  for (unsigned thread : active) {
    const double produced = matrix.produced(thread);
    double squares = 0;
    for (unsigned other : active) {
      const double bytes = matrix[thread][other];
      squares += bytes * bytes;
      symmetry += std::min<double>(bytes, matrix[other][thread]) / total;
    }
    const double readers = share(produced * produced, squares);
    partners += readers * produced / total;
    oneWay += readers < 1.3 ? produced / total : 0;
    drift += std::abs(produced - matrix.consumed(thread)) / total / 2;
    hubShare = std::max(hubShare, matrix.load(thread) / total);
  }
  density = std::clamp(share(partners - 1, threads - 2.0), 0.0, 1.0);
}

Statistics::Statistics(const Scope &scope, std::size_t threads)
    : shape(scope.traffic.matrix(threads, Control | Setup | Serial)) {
  divideTraffic(scope.traffic, threads);
  findRoles(scope, threads);
  divideWork(scope, threads);
}

void Statistics::divideTraffic(const Traffic &traffic, std::size_t threads) {
  double firstInput = 0, firstCore = 0;
  for (const auto &[flow, amount] : traffic.flows) {
    const double each = double(amount) / threads;
    const double first = flow.traits & First ? each : 0;
    bytes += each;
    setup += flow.traits & Setup ? each : 0;
    if (flow.traits & Setup || (flow.traits & Serial && flow.writer == 0)) {
      input += each;
      firstInput += first;
    } else if (flow.traits & Serial) {
      results += each;
    } else if (flow.traits & Control) {
      control += each;
    } else {
      core += each;
      firstCore += first;
    }
  }
  // The first to read a value may have done so in another scope.
  const auto readersOf = [&](double all, double first) {
    return all > 0 ? all / std::max(first, all / threads) : 1;
  };
  readers = readersOf(core, firstCore);
  inputReaders = readersOf(input, firstInput);
}

void Statistics::findRoles(const Scope &scope, std::size_t threads) {
  const Traffic &traffic = scope.traffic;
  const Matrix live = traffic.matrix(threads, Control | Setup);
  unsigned hub = 0;
  for (unsigned thread = 1; thread < threads; ++thread)
    if (live.load(thread) > live.load(hub))
      hub = thread;
  handedOut = double(live.produced(hub)) / threads;
  collected = double(live.consumed(hub)) / threads;
  // A master may have its input read, and its output written, by other threads.
  if (const auto found = findMasterWorker(traffic, threads)) {
    hasMaster = true;
    sameCode = sameCodeOf(scope, {{{found->master}}});
  } else if (const auto pipeline =
                 findPipeline(traffic, std::vector<Value>(threads))) {
    hasPipeline = true;
    sameCode = sameCodeOf(scope, pipeline->stages);
    for (const Stage &stage : pipeline->stages)
      toNextStage += share(stage.bytesToNext, live.total());
  }
}

void Statistics::divideWork(const Scope &scope, std::size_t threads) {
  const Traffic &traffic = scope.traffic;
  const double allWork = scope.work.total();
  const double arithmetic = allWork - scope.work[Motif::Integer];
  const double data = traffic.bytesOf(0, Control);
  knowsWork = allWork > 0;
  floating = share(arithmetic, allWork);
  steps = std::max<double>(knowsWork ? allWork : scope.iterations, 1) / threads;
  for (unsigned index = 0; index < MotifCount; ++index) {
    const auto motif = Motif(index);
    if (motif != Motif::Integer)
      work[motif] = share(scope.work[motif], arithmetic);
    read[motif] = share(scope.bytesRead[motif], data);
  }
  if (knowsWork) {
    // The rest is read where there is no work at all, as by `memcpy`.
    read[Motif::Integer] += 1 - read.total();
  } else {
    read[Motif::Products] = share(traffic.bytesOf(Products, Control), data);
    read[Motif::Nonlinear] = share(traffic.bytesOf(Nonlinear, Control), data);
  }
}

} // namespace bough::sharing
