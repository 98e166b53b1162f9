// What is measured of a program or a part of it, to tell its pattern. All of it
// is shares and means, which do not grow with the number of threads, and only
// the main thread's number matters to them.

#ifndef BOUGH_SHARING_MEASURES_H
#define BOUGH_SHARING_MEASURES_H

#include "sharing/Scopes.h"

namespace bough::sharing {

/// Who passes data to whom.
struct Shape {
  explicit Shape(const Matrix &matrix);

  std::size_t threads = 0; ///< Those that take part.
  /// How many readers the mean byte's writer has, counting the minor ones less.
  double partners = 0;
  double density = 0;  ///< The same, as a share of all there could be.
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
struct Measures {
  Measures(const Scope &scope, std::size_t threads);

  // Bytes for each thread.
  double bytes = 0, input = 0, results = 0, control = 0, core = 0;
  double setup = 0; ///< The part of the input from before there were threads.
  /// The same of what the busiest thread passes on and takes in, once the
  /// threads run and apart from control.
  double handedOut = 0, collected = 0;

  Shape shape;              ///< Of the core.
  double readers = 1;       ///< Of a value of the core.
  double inputReaders = 1;  ///< Of a value of the input.
  double steps = 1;         ///< Operations or iterations, for each thread.
  bool hasPipeline = false; ///< As the detectors see it.
  bool hasMaster = false;
  /// Of what the master reads, or all the stages do, the share that is read in
  /// code which those in another role run too.
  double sameCode = 0;
  double toNextStage = 0; ///< The share of the traffic among the stages.

  /// It does not in code that was not optimized, nor in that of release 0.1.
  bool knowsWork = false;
  double floating = 0; ///< The share of the work that is floating-point.
  ByMotif work;        ///< Shares of that.
  /// The shares of the bytes that are not control, by where they are read.
  /// Without `knowsWork`, only `Products` and `Nonlinear` are told.
  ByMotif read;
};

} // namespace bough::sharing

#endif
