#ifndef BOUGH_VIEWS_ADVICE_H
#define BOUGH_VIEWS_ADVICE_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Advice : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  struct Finding {
    /// "allocation-in-loop", "frequent-allocation", "contended-lock",
    /// "not-inlined" or "not-vectorized".
    std::string kind;
    ContextId context;
    std::string file;
    std::uint32_t line = 0;
    double share = 0; ///< Of the selected time, that could be saved.
    std::string evidence, remedy;
    Value gain = 0; ///< That time in nanoseconds. It is an estimate.
  };

  /// The greatest gain first.
  std::vector<Finding> findings;
};

/// What is worth trying? `remarks` are files of `-fsave-optimization-record`,
/// or folders of them. System frames are shown by default. A finding whose own
/// frame the selection takes off is left out, and a warning says so.
Advice advise(const Profile &profile, const Selection &selection = {},
              std::span<const std::string> remarks = {});

void writeJson(std::ostream &out, const Advice &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
