// The properties of a run that mean something to the library.

#ifndef BOUGH_SUPPORT_RUNPROPERTIES_H
#define BOUGH_SUPPORT_RUNPROPERTIES_H

namespace bough::run_property {

/// Why some of the run's work is missing, such as that of a lost child.
inline constexpr char Incomplete[] = "incomplete";

/// The property of a run that is an interval, made by subtract(): how many
/// nanoseconds after the run's start the interval begins.
inline constexpr char IntervalStart[] = "interval start";

/// The rate of samples. Release 0.1 and other profilers give none.
inline constexpr char Sampling[] = "sampling";

// These are of the cost mode.
inline constexpr char Compiler[] = "compiler";
inline constexpr char Flags[] = "flags"; ///< Those that shape the code.
/// The calls that have no price, with their share of the CPU time.
inline constexpr char Unseen[] = "unseen";

/// Present if the profile holds only the timed loops of Google Benchmark: for
/// how many iterations of each.
inline constexpr char Iterations[] = "iterations of each benchmark";

/// These are of a file that holds one part of a process's run: the process, and
/// what tells the part from the others.
inline constexpr char Process[] = "pid";
inline constexpr char Part[] = "part";

} // namespace bough::run_property

#endif
