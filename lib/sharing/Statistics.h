// The statistics by which the pattern of a program, or of a part of it, is
// told. All of them are shares and means, so they do not grow with the number
// of threads. Nor do they depend on how the threads are numbered, except that
// the main thread is 0.

#ifndef BOUGH_SHARING_STATISTICS_H
#define BOUGH_SHARING_STATISTICS_H

#include "sharing/Scopes.h"

namespace bough::sharing {

/// Who passes data to whom.
struct Shape {
  explicit Shape(const Matrix &matrix);

  std::size_t threads = 0; ///< Those that take part.
  /// How many readers the mean byte's writer has, counting the minor ones less.
  double partners = 0;
  /// `partners`, scaled so that one reader is 0 and all other threads are 1.
  double density = 0;
  double symmetry = 0; ///< The share of bytes that are matched on the way back.
  /// The share of bytes whose writer sends nothing to any other reader.
  double oneWay = 0;
  /// The share of bytes that their reader does not make up for by writing.
  double drift = 0;
  double hubShare = 0; ///< The share of bytes that pass the busiest thread.
};

/// Traffic is of four sorts. The *input* was written before there were threads,
/// or by the main thread alone. *Results* are read by the main thread alone.
/// *Control* is in variables that several threads update. The rest is the
/// *core*: what the threads pass to each other as equals.
struct Statistics {
  Statistics(const Scope &scope, std::size_t threads);

  // These are bytes, divided by the number of threads.
  double bytes = 0, input = 0, results = 0, control = 0, core = 0;
  double setup = 0; ///< The part of the input from before there were threads.
  /// What the busiest thread passes on and takes in, likewise divided. Setup
  /// and control are left out.
  double handedOut = 0, collected = 0;

  /// The shape of the core traffic.
  Shape shape;
  /// How many threads read a value of the core, on average.
  double readers = 1;
  /// How many threads read a value of the input, on average.
  double inputReaders = 1;
  double steps = 1; ///< Operations or iterations, for each thread.
  /// What the detectors of Structure.h have found.
  bool hasPipeline = false;
  bool hasMaster = false;
  /// How far threads in different roles run the same code. It is the share of
  /// the bytes that the master or the stages read in code where threads of
  /// another role read too.
  double sameCode = 0;
  /// The share of the traffic that goes from one stage to the next.
  double toNextStage = 0;

  /// Whether the arithmetic was counted. It is not in code that was built
  /// without optimization, or by release 0.1.
  bool knowsWork = false;
  double floating = 0; ///< The share of the work that is floating-point.
  /// The share of each motif in the floating-point work.
  ByMotif work;
  /// The shares of the bytes, other than control, by the motif of the loop that
  /// reads them. Without `knowsWork`, only `Products` and `Nonlinear` are
  /// known.
  ByMotif read;

private:
  void divideTraffic(const Traffic &traffic, std::size_t threads);
  void findRoles(const Scope &scope, std::size_t threads);
  void divideWork(const Scope &scope, std::size_t threads);
};

} // namespace bough::sharing

#endif
