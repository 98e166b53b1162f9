// What the sharing mode measured. It is on the context that reads, apart from
// what is in the properties of the run.

#ifndef BOUGH_SIDEDATA_SHARING_H
#define BOUGH_SIDEDATA_SHARING_H

#include "sidedata/Codec.h"

namespace bough {

namespace sharing {

enum Traits : unsigned {
  /// No other thread had read the value yet.
  First = 1,
  /// The main thread wrote or read it, at a line where no other thread does.
  Serial = 2,
  /// A variable that several threads update: a queue's head, a running sum.
  Control = 4,
  /// Was read in a loop that divides, or takes roots or exponentials.
  Nonlinear = 8,
  /// Was read in a loop that multiplies floating-point numbers, and no more.
  Products = 16,
  /// Was written before the process started a thread.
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
/// Is absent where the matrices are exact.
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

/// Weighed by the bytes of a flow. It names no lines.
struct FlowBytes : Encounter {
  static constexpr Kind Rules{.name = "sharing.flow"};
};

/// Weighed by the bytes between two lines. It names no threads.
struct LineBytes : Encounter {
  static constexpr Kind Rules{.name = "sharing.lines"};
};

/// Weighed by the accesses to different bytes of one cache line.
struct FalseAccesses : Encounter {
  static constexpr Kind Rules{.name = "sharing.false"};
};

/// Weighed by the reader's CPU time. It is on that thread's first context.
struct ThreadCpu : Encounter {
  static constexpr Kind Rules{.name = "sharing.cpu"};
};

/// Weighed by the floating-point operations of one `sharing::Motif`, or by the
/// iterations if that is `Integer`. It leaves out the main thread, which also
/// sets up and checks, and code that was not optimized.
struct Work {
  static constexpr Kind Rules{.name = "sharing.work"};
  unsigned motif = 0;
  auto fields() { return std::tie(motif); }
};

} // namespace side

} // namespace bough

#endif
