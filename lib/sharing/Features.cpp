#include "sharing/Features.h"

#include "sharing/Structure.h"

#include <algorithm>
#include <cmath>

namespace bough::sharing {
namespace {

double share(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// 0 up to `low`, 1 from `high`, and linear in between.
double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

double logRamp(double value, double low, double high) {
  return ramp(std::log(std::max(value, low)), std::log(low), std::log(high));
}

/// The bytes that have all the traits in `with` and none of those in `without`.
double bytesOf(const Traffic &traffic, unsigned with, unsigned without) {
  double sum = 0;
  for (const auto &[flow, bytes] : traffic.flows)
    if ((flow.traits & with) == with && !(flow.traits & without))
      sum += bytes;
  return sum;
}

struct Shape {
  /// How many readers the mean byte's writer has, counting the minor ones less.
  double partners = 0;
  double density = 0;  ///< The same, as a share of all there could be.
  double symmetry = 0; ///< The share of bytes that are matched on the way back.
  /// The share of bytes whose writer sends nothing to any other reader.
  double oneWay = 0;
  /// The share of bytes that their reader does not make up for by writing.
  double drift = 0;
  /// `partners`, as a share of a hypercube's.
  double dimensions = 0;

  explicit Shape(const Matrix &matrix) {
    const std::vector<unsigned> active = matrix.activeThreads();
    const double total = matrix.total(), size = active.size();
    if (size < 2)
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
      oneWay += (1 - ramp(readers, 1.1, 1.5)) * produced / total;
      drift += std::abs(produced - matrix.consumed(thread)) / total / 2;
    }
    dimensions = partners / std::log2(size);
    density = share(partners - 1, size - 2);
  }
};

} // namespace

std::vector<Feature> featuresOf(const Traffic &traffic, std::size_t threads) {
  const auto perThread = [&](double bytes, double low, double high) {
    return logRamp(bytes / threads, low, high);
  };

  // What passes while the threads run says most, even if the setup is larger.
  constexpr unsigned NotLive = Control | Setup;
  const Matrix live = traffic.matrix(threads, NotLive);
  unsigned hub = 0;
  for (unsigned thread = 1; thread < threads; ++thread)
    if (live.load(thread) > live.load(hub))
      hub = thread;
  const double handsOut = perThread(live.produced(hub), 16, 64);
  const double collects = perThread(live.consumed(hub), 12, 64);
  const double takesTurns = perThread(bytesOf(traffic, Control, Setup), 8, 32);
  const double pipeline =
      findPipeline(traffic, std::vector<Value>(threads)).has_value();
  const double master = findMasterWorker(traffic, threads).has_value();
  const double forces =
      perThread(live.total(), 16, 64) *
      ramp(share(bytesOf(traffic, Nonlinear, NotLive | First), live.total()),
           0.03, 0.2);

  // Of that, the core is what the threads do as equals.
  constexpr unsigned NotCore = NotLive | Serial;
  const Matrix core = traffic.matrix(threads, NotCore);
  const double coreBytes = core.total();
  const Shape shape(core);
  const double hasCore = (1 - pipeline) * (1 - master) *
                         perThread(coreBytes, 12, 48) *
                         logRamp(share(coreBytes, live.total()), 0.002, 0.02);
  const double broadcast =
      ramp(share(bytesOf(traffic, 0, NotCore | First), coreBytes), 0.1, 0.35);
  const double direct = hasCore * (1 - broadcast);
  const double mutual = ramp(shape.symmetry, 0.4, 0.9);
  const double funnel = shape.oneWay * ramp(shape.drift, 0.1, 0.4);
  const double dense = ramp(shape.density, 0.6, 0.9);
  // Butterflies move a good part of all data, where halos move only its rim.
  const double butterfly =
      ramp(shape.dimensions, 0.3, 0.5) *
      logRamp(share(coreBytes, traffic.iterations), 0.5, 1.2);
  const double spread = std::max(dense, butterfly) * (1 - shape.oneWay) *
                        (1 - ramp(shape.drift, 0.3, 0.6));

  const double rest = (1 - pipeline) * (1 - hasCore);
  const double quiet =
      rest * (1 - collects) * (1 - takesTurns) * (1 - handsOut);
  const double commonFactor =
      ramp(share(bytesOf(traffic, Setup | Products, First), traffic.bytes), 0.1,
           0.3) *
      perThread(traffic.bytes, 256, 1024);
  const double serves = rest * master * collects * (1 - forces);
  const double dealsOut =
      perThread(bytesOf(traffic, Setup | First, 0), 64, 256) * takesTurns;
  const double twoWay = std::max(handsOut, dealsOut);
  return {
      {"pipeline", pipeline * (1 - forces)},
      {"hands out and collects", serves * twoWay},
      {"gathers or accumulates",
       std::max(hasCore * funnel * (1 - broadcast),
                rest * (1 - handsOut) * std::max(collects, takesTurns) *
                    (1 - serves * twoWay))},
      {"forces", forces},
      {"linear broadcast",
       std::max(hasCore * broadcast * (1 - forces), quiet * commonFactor)},
      {"exchange", direct * spread * (1 - forces)},
      {"neighbours", direct * mutual * (1 - spread)},
      {"quiet", quiet * (1 - commonFactor)},
  };
}

} // namespace bough::sharing
