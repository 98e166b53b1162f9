#include "sharing/Features.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace bough::sharing {
namespace {

/// 0 up to `low`, 1 from `high`, and linear in between.
double ramp(double value, double low, double high) {
  return std::clamp((value - low) / (high - low), 0.0, 1.0);
}

double logRamp(double value, double low, double high) {
  return ramp(std::log(std::max(value, low)), std::log(low), std::log(high));
}

// Each member of the structures below says how far a statement holds, from 0 to
// 1. So a product means "and", std::max() means "or", and `1 -` means "not".

/// What the threads compute. A stencil shows even in a small share, since a
/// grid code spends most of its arithmetic within the cells.
struct Arithmetic {
  explicit Arithmetic(const Statistics &of) {
    using enum Motif;
    if (!of.knowsWork) {
      floating = ramp(of.read[Products] + of.read[Nonlinear], 0.05, 0.3);
      products = ramp(of.read[Products], 0.2, 0.6);
      nonlinear = ramp(of.read[Nonlinear], 0.05, 0.3);
      return;
    }
    floating = ramp(of.floating, 0.25, 0.7);
    butterflies = floating * ramp(of.work[Butterflies], 0.15, 0.5);
    stencil = floating * (1 - butterflies) *
              ramp(std::max(of.work[Stencil], of.read[Stencil]), 0.05, 0.15);
    const double other = floating * (1 - stencil) * (1 - butterflies);
    // Distances alone are also those of a search for what is nearest.
    const double roots = of.work[Forces] + of.work[Nonlinear];
    forces = other * ramp(roots, 0.02, 0.1) *
             ramp(of.work[Forces] + of.work[Distances], 0.05, 0.2);
    products = other * (1 - forces) * ramp(of.work[Products], 0.25, 0.65);
    nonlinear =
        std::max(forces, other * (1 - products) * ramp(roots, 0.1, 0.3));
  }

  double anyMotif() const {
    return std::max({butterflies, stencil, products, nonlinear});
  }

  double floating = 0, butterflies = 0, stencil = 0, products = 0;
  double forces = 0, nonlinear = 0;
};

/// How their data moves. A few words for each thread are only its arguments.
struct Movement {
  Movement(const Statistics &of, const Arithmetic &does) {
    const Shape &shape = of.shape;
    const double coreShare = of.core / of.bytes;
    const double inputShare = of.input / of.bytes;
    hasCore = logRamp(of.core, 16, 128);
    mutual = ramp(shape.symmetry, 0.15, 0.45);
    broadcast = ramp(of.readers, 1.05, 1.3);
    dense = ramp(shape.density, 0.5, 0.8);
    bulk = logRamp(of.core / of.steps, 0.5, 1.2);
    afterSetup = 1 - ramp(of.setup / of.bytes, 0.55, 0.75);
    funnel = shape.oneWay * ramp(shape.drift, 0.2, 0.5);
    handsOut = logRamp(of.handedOut, 16, 128) * afterSetup;
    collects = logRamp(of.collected, 12, 64);
    halo = hasCore * logRamp(coreShare, 0.001, 0.01) * mutual * (1 - dense) *
           (1 - ramp(of.readers, 1.15, 1.6)) *
           (1 - of.hasMaster * ramp(shape.hubShare, 0.7, 0.9));
    // Among equals, chance may put one thread in the middle, or some ahead.
    const double equals = ramp(of.sameCode, 0.3, 0.6);
    master = of.hasMaster * handsOut * collects * (1 - equals) *
             (1 - halo * does.floating);
    // Halos and pivot rows flow one way too, if some threads run ahead.
    pipeline = of.hasPipeline * (shape.threads > 2 ? 1 : afterSetup) *
               (1 - equals * (1 - ramp(of.toNextStage, 0.75, 0.9))) *
               logRamp(of.bytes - of.control - of.setup, 256, 1024) *
               (1 - std::max({does.stencil * (1 - bulk),
                              does.products * ramp(of.readers, 1.8, 2.5),
                              does.forces * broadcast}));

    const double free = (1 - pipeline) * (1 - master);
    peers = free * hasCore * ramp(coreShare, 0.15, 0.45) *
            (1 - ramp(inputShare, 0.55, 0.7));
    fromInput = free * ramp(inputShare, 0.4, 0.65) * (1 - halo);
    quiet = 1 - logRamp(of.bytes - of.input, 48, 400);
    exchange = peers * mutual;
    transposes = exchange * dense * (1 - broadcast);
    absorbed = 1 - logRamp(of.bytes / of.steps, 0.1, 0.8);
  }

  double pipeline;   ///< The threads form stages.
  double master;     ///< One thread hands out work and collects the results.
  double hasCore;    ///< More than a few words pass among the threads.
  double mutual;     ///< What flows one way is matched on the way back.
  double broadcast;  ///< A value has several readers.
  double dense;      ///< A thread passes data to most of the others.
  double handsOut;   ///< The busiest thread sends more than a few words.
  double collects;   ///< The busiest thread receives more than a few words.
  double afterSetup; ///< Much was written after the threads had started.
  double funnel;     ///< Each sends to one other, and a few take it all in.
  double bulk;       ///< About as much passes as is worked on.
  double halo;       ///< A few neighbours swap values that have one reader.
  double peers;      ///< Most traffic is among equals.
  double fromInput;  ///< Most traffic is input, and no halos are swapped.
  double quiet;      ///< Next to nothing passes but input.
  double exchange;   ///< Equals pass data both ways.
  double transposes; ///< Each thread swaps a different piece with each other.
  double absorbed;   ///< The threads have much to do for each byte they get.
};

/// How far the arithmetic on shared data names the pattern. It takes precedence
/// over the shape of the traffic, which decides only as far as `plain` holds.
struct SharedWork {
  SharedWork(const Statistics &of, const Arithmetic &does,
             const Movement &has) {
    // Where the motifs are not known, only a broadcast tells a product or a law
    // of force from the arithmetic of a grid.
    const double isTelling = of.knowsWork ? 1 : has.broadcast;
    const double commonFactor = does.products * (1 - has.pipeline) *
                                ramp(of.inputReaders, 1.1, 1.6) *
                                logRamp(of.input, 512, 4096);
    forces = does.forces * has.afterSetup * (1 - has.pipeline) *
             logRamp(of.bytes - of.control, 256, 1024);
    law = std::max(forces, does.nonlinear * isTelling * has.exchange *
                               (1 - has.halo) * (1 - has.bulk));
    const double onlyTransposes =
        has.transposes * (1 - ramp(of.read[Motif::Products], 0.05, 0.2));
    products = std::max(
        commonFactor,
        does.products *
            std::max(isTelling * has.peers * (1 - has.funnel) *
                         (1 - onlyTransposes),
                     has.hasCore * has.broadcast * (1 - has.pipeline)));
    butterflies = does.butterflies * has.hasCore *
                  ramp(of.core / of.bytes, 0.05, 0.25) * (1 - has.pipeline) *
                  (1 - has.master);
    // Workers with butterflies may have jobs of their own, or parts of one FFT.
    master = has.master *
             (1 - std::max({forces, commonFactor, does.butterflies / 2}));
    stencil = does.stencil * has.hasCore * (1 - has.pipeline) * (1 - master) *
              (1 - has.funnel) * (1 - has.fromInput);
    plain = 1 - std::max({stencil, products, butterflies, law});
  }

  double stencil, products, butterflies, forces, law;
  double master; ///< There is a master, and no motif explains it away.
  double plain;  ///< No motif explains the traffic.
};

/// All that the families of features below are worked out from.
struct Evidence {
  const Statistics &of;
  const Arithmetic &does;
  const Movement &has;
  const SharedWork &shared;
};

/// Workers take turns at a list of jobs that was prepared before they started.
/// A job is read by one worker, and is no shorter than its result.
double takesJobs(const Evidence &evidence) {
  const auto &[of, does, has, shared] = evidence;
  return logRamp(of.control, 8, 32) * has.collects * has.fromInput *
         (1 - ramp(of.inputReaders, 1.1, 1.3)) *
         ramp(of.input / std::max(of.collected, 1.0), 0.8, 1.2) *
         (1 - ramp(of.control / of.bytes, 0.1, 0.2)) *
         (1 - has.mutual * has.hasCore) * shared.plain;
}

/// The ways in which data comes together in one place.
struct Gathering {
  explicit Gathering(const Evidence &evidence) {
    const auto &[of, does, has, shared] = evidence;
    // Long results of long work are an output, and not terms of a sum.
    const double isOutput = has.absorbed * logRamp(of.collected, 512, 2048);
    const double inward = shared.plain * (1 - has.pipeline) *
                          (1 - shared.master) * (1 - takesJobs(evidence));
    const double gathers = inward * has.collects * (1 - has.handsOut) *
                           ramp(of.collected / of.bytes, 0.1, 0.3) *
                           (1 - has.exchange) * (1 - has.halo);
    sums = gathers * (1 - isOutput);
    output = gathers * isOutput;
    merges = inward * has.hasCore * has.funnel * (1 - isOutput);
    accumulates = inward * ramp(of.control / of.bytes, 0.3, 0.6) *
                  logRamp(of.control, 40, 200);
  }

  double reduces() const { return std::max({sums, merges, accumulates}); }

  double sums;        ///< One thread collects the terms of a sum.
  double output;      ///< One thread collects results that it does not reduce.
  double merges;      ///< Results are merged in steps.
  double accumulates; ///< The threads update totals that they share.
};

using Features = std::vector<Feature>;

/// Threads in different roles: the stages of a pipeline, or a master and
/// workers.
Features roleFeatures(const Evidence &evidence) {
  const auto &[of, does, has, shared] = evidence;
  return {
      {"stages", has.pipeline},
      {"a master hands out and collects", shared.master},
      {"a master broadcasts",
       shared.master * ramp(std::max(of.readers, of.inputReaders), 1.2, 1.5) *
           does.floating},
      {"workers take prepared jobs in turn", takesJobs(evidence)},
  };
}

Features reductionFeatures(const Evidence &evidence) {
  const Gathering gathering(evidence);
  return {
      {"one thread gathers sums", gathering.sums},
      {"one thread gathers output", gathering.output},
      {"a funnel", gathering.merges},
      {"running totals", gathering.accumulates},
  };
}

/// Threads that read their input and have little to do with each other.
Features independenceFeatures(const Evidence &evidence) {
  const auto &[of, does, has, shared] = evidence;
  const double reduces = Gathering(evidence).reduces();
  const double keepsApart =
      1 - has.mutual * has.hasCore * logRamp(of.core / of.steps, 0.02, 0.1);
  const double justInput = has.fromInput * keepsApart * shared.plain *
                           (1 - reduces) * (1 - takesJobs(evidence));
  const double muchWork = justInput * has.absorbed * (1 - does.forces);
  return {
      {"quiet", has.quiet * shared.plain * (1 - reduces) *
                    (1 - justInput * logRamp(of.input, 128, 512))},
      {"input, and little else", justInput},
      {"much work on the input", muchWork},
      {"much work on input that many read",
       muchWork * ramp(of.inputReaders, 1.1, 1.5)},
      {"forces among the input",
       has.fromInput * does.forces * (1 - shared.forces)},
      {"input, and an exchange",
       has.fromInput * (1 - keepsApart) * shared.plain},
  };
}

/// The shapes that traffic among equals can have.
Features exchangeFeatures(const Evidence &evidence) {
  const auto &[of, does, has, shared] = evidence;
  const Shape &shape = of.shape;
  const double plain = shared.plain;
  // Each thread has about as many partners as a corner of a hypercube, or more.
  const double hypercube =
      ramp(shape.partners / std::log2(std::max<double>(shape.threads, 2)), 0.7,
           0.95);
  return {
      {"one feeds the others",
       has.peers * (1 - has.mutual) * (1 - has.funnel) * plain},
      {"halos", has.halo * plain},
      {"even halos", has.halo * plain * ramp(shape.symmetry, 0.85, 0.97) *
                         (1 - ramp(shape.density, 0.4, 0.6))},
      {"halos of numbers", has.halo * does.floating * plain},
      {"a transposition", has.transposes * plain},
      {"a transposition of numbers", has.transposes * plain * does.anyMotif()},
      {"all numbers change hands", has.exchange * hypercube * has.bulk *
                                       does.floating * (1 - has.broadcast) *
                                       plain},
      {"a broadcast", has.exchange * has.broadcast * plain},
      {"an irregular exchange", has.peers * (1 - has.halo) * plain},
      {"an exchange of integers",
       has.peers * (1 - does.floating) * (1 - has.halo)},
  };
}

Features motifFeatures(const Evidence &evidence) {
  const SharedWork &shared = evidence.shared;
  return {
      {"a stencil across threads", shared.stencil},
      {"products of what is shared", shared.products},
      {"butterflies", shared.butterflies},
      {"a law of force between threads", shared.law},
  };
}

Features featuresOf(const Statistics &of, const Arithmetic &does) {
  const Movement has(of, does);
  const SharedWork shared(of, does, has);
  Features all;
  // The rows of Model.inc are in this order.
  for (auto family : {roleFeatures, reductionFeatures, independenceFeatures,
                      exchangeFeatures, motifFeatures})
    std::ranges::copy(family({of, does, has, shared}), std::back_inserter(all));
  return all;
}

} // namespace

std::vector<Feature> featuresOf(const Statistics &program) {
  return featuresOf(program, Arithmetic(program));
}

std::vector<Feature> featuresOf(const Statistics &part,
                                const Statistics &program) {
  const Arithmetic does(program);
  const Movement has(program, does);
  // What a loop only copies is told by what the program does with it: halos
  // belong to their stencil, and transpositions to their butterflies.
  Arithmetic own(part);
  const double copies = 1 - own.anyMotif();
  const Movement moves(part, own);
  const double swaps = copies * moves.hasCore * (1 - moves.funnel) *
                       (1 - moves.broadcast) * (1 - moves.master);
  own.stencil = std::max(own.stencil, swaps * does.stencil);
  own.butterflies = std::max(own.butterflies, swaps * does.butterflies);

  std::vector<Feature> features = featuresOf(part, own);
  features.insert(
      features.end(),
      {{"serves a stencil",
        copies * std::max(does.stencil * has.hasCore,
                          has.halo * does.floating * (1 - does.forces))},
       {"serves products", copies * does.products},
       {"serves butterflies", copies * does.butterflies},
       {"serves a law", copies * does.nonlinear * has.peers * (1 - has.halo)},
       {"is in a pipeline", has.pipeline},
       {"is a master's or a worker's", double(program.hasMaster)},
       {"is among peers", has.exchange},
       {"is among independent threads", std::max(has.fromInput, has.quiet)}});
  return features;
}

} // namespace bough::sharing
