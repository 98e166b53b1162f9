// Threads are numbered in order of creation, from the main thread's 0.

#ifndef BOUGH_VIEWS_SHARING_H
#define BOUGH_VIEWS_SHARING_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

/// What the views of sharing and of patterns have in common.
struct SharingSummary : View {
  std::size_t threads = 0;
  /// The bytes that threads read from other threads.
  Value bytes = 0;
  /// False if the bytes were estimated from a sample.
  bool exact = true;
  /// If the bytes are an estimate, the error of their total over the whole run.
  Value errorBytes = 0;
  /// If the profile can show no structure of threads, this is a sentence that
  /// says why. Otherwise it is empty.
  std::string limitation;
};

struct Sharing : SharingSummary {
  /// The bytes that threads read from each other in some part of the program.
  struct Traffic {
    struct Cell {
      unsigned writer = 0, reader = 0;
      Value bytes = 0;
    };

    /// The cells that are not zero, sorted by writer and then by reader.
    std::vector<Cell> cells;
    Value bytes = 0;
    /// How far the busiest thread's load lies above the mean: 0 if they are
    /// even, and 1 if it is twice that.
    double imbalance = 0;
    unsigned busiest = 0;
    Value busiestLoad = 0; ///< The bytes that it wrote and read.

    /// Returns the cells as a full matrix, indexed as `[writer][reader]`.
    std::vector<std::vector<Value>> matrix(std::size_t threads) const;
  };

  /// Traffic is charged to the context that reads.
  struct Context {
    ContextId context;
    Traffic self, inclusive;
  };

  /// A loop's inclusive traffic, over all its contexts.
  struct Loop {
    FrameId loop;
    Traffic traffic;
  };

  struct Line {
    std::string file; ///< Empty if it is not known.
    unsigned line = 0;

    bool operator==(const Line &) const = default;
  };

  /// Threads work on different bytes of one cache line, at these two lines.
  struct FalseSharing {
    Line first, second;
    std::vector<unsigned> threads;
    Value accesses = 0; ///< Estimated from samples.
  };

  Traffic program;
  /// The contexts that have any traffic, parents first.
  std::vector<Context> contexts;
  // Each of the following lists has its heaviest entry first.
  std::vector<Loop> loops;
  std::vector<std::pair<Line, Value>> producers, consumers;
  std::vector<FalseSharing> falseSharing;
};

/// Which threads pass data to which, and where? It needs the sharing mode.
Sharing sharing(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Sharing &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
