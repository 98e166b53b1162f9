// What the sharing mode measured. Traffic is attached to the context that reads
// the data. What describes the whole run is in the run's properties.

#ifndef BOUGH_SIDEDATA_FLOWS_H
#define BOUGH_SIDEDATA_FLOWS_H

#include "sidedata/Codec.h"

namespace bough {

namespace sharing {

/// What is known of the bytes of a flow, as bits.
enum Traits : unsigned {
  /// No other thread had read the value yet.
  First = 1,
  /// The main thread wrote or read it, at a line where no other thread does.
  Serial = 2,
  /// A variable that several threads update: a queue's head, a running sum.
  Control = 4,
  /// It was read in a loop that divides, or takes roots or exponentials.
  Nonlinear = 8,
  /// It was read in a loop that multiplies floating-point numbers, but is not
  /// nonlinear.
  Products = 16,
  /// It was written before the process started a thread.
  Setup = 32,
};

/// The sort of work that a loop does. `abi::Count` describes those that have a
/// namesake there.
enum class Motif : unsigned {
  Integer,  ///< It has no floating-point arithmetic.
  Floating, ///< It has some, but none of the following.
  Stencil,
  Products,
  Butterflies,
  Distances,
  Forces,
  Nonlinear,
};
inline constexpr unsigned MotifCount = 8;

/// Threads are numbered in order of creation, from the main thread's 0.
struct Flow {
  unsigned writer = 0, reader = 0;
  unsigned traits = 0;

  friend auto operator<=>(const Flow &, const Flow &) = default;
};

struct SourceLine {
  std::string file; ///< Empty if it is not known.
  unsigned line = 0;

  friend auto operator<=>(const SourceLine &, const SourceLine &) = default;
};

namespace property {
inline constexpr char Threads[] = "sharing: threads";
inline constexpr char LeftOut[] = "sharing: threads left out";
/// This property is absent if the matrices are exact.
inline constexpr char Error[] = "sharing: error in bytes";
} // namespace property

} // namespace sharing

namespace side {

/// Two threads, each at a source line. Each kind fills in what it needs.
struct Encounter {
  sharing::Flow flow;
  sharing::SourceLine from, to;
  auto fields() {
    return std::tie(flow.writer, flow.reader, flow.traits, from.line, to.line,
                    from.file, to.file);
  }
};

/// The weight is the bytes of a flow. The lines are left empty.
struct FlowBytes : Encounter {
  static constexpr Kind Rules{.name = "sharing.flow"};
};

/// The weight is the bytes that pass between two lines. The threads are left
/// zero.
struct LineBytes : Encounter {
  static constexpr Kind Rules{.name = "sharing.lines"};
};

/// The weight is the number of accesses to different bytes of one cache line.
struct FalseAccesses : Encounter {
  static constexpr Kind Rules{.name = "sharing.false"};
};

/// The weight is the CPU time of the flow's reader. It is attached to that
/// thread's first context.
struct ThreadCpu : Encounter {
  static constexpr Kind Rules{.name = "sharing.cpu"};
};

/// The weight is the number of floating-point operations of one
/// `sharing::Motif` or, for `Integer`, of iterations. It leaves out code that
/// was not optimized, and the main thread, which also sets up and checks.
struct Work {
  static constexpr Kind Rules{.name = "sharing.work"};
  unsigned motif = 0;
  auto fields() { return std::tie(motif); }
};

} // namespace side

} // namespace bough

#endif
