// How a profile carries what the sharing mode measured: as attachments on the
// reading context, whose weights add up when profiles are summed, and as
// properties of the run.

#ifndef BOUGH_SHARING_STORED_H
#define BOUGH_SHARING_STORED_H

#include "bough/Profile.h"

namespace bough::sharing {

/// The bytes that a context has read from other threads.
inline const Metric Communicated{"communicated", "bytes"};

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

/// The data of one attachment: two threads, each at a source line. Each kind
/// fills in what it needs.
struct Encounter {
  Flow flow;
  SourceLine from, to;
};

std::string encode(const Encounter &encounter);
/// Throws if the bytes are malformed.
Encounter decode(std::string_view bytes);

namespace attached {
inline constexpr char Flow[] = "sharing.flow";   ///< In bytes; no lines.
inline constexpr char Lines[] = "sharing.lines"; ///< In bytes; no threads.
inline constexpr char False[] = "sharing.false"; ///< In accesses.
inline constexpr char Cpu[] = "sharing.cpu";     ///< The reader's nanoseconds.
} // namespace attached

namespace property {
inline constexpr char Threads[] = "sharing: threads";
inline constexpr char LeftOut[] = "sharing: threads left out";
/// Is absent where the matrices are exact.
inline constexpr char Error[] = "sharing: error in bytes";
} // namespace property

} // namespace bough::sharing

#endif
