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
    /// The share of the selected time that could be saved.
    double share = 0;
    /// What was measured, and what to try, as text for people.
    std::string evidence, remedy;
    /// An estimate of the time that could be saved, in nanoseconds.
    Value gain = 0;
  };

  /// The greatest gain first.
  std::vector<Finding> findings;
};

/// What is worth trying? `remarks` are the files that
/// `-fsave-optimization-record` writes, or folders of them. System frames are
/// shown by default. If the selection takes a finding's own frame off its
/// stack, the finding is left out and a warning says so.
Advice advise(const Profile &profile, const Selection &selection = {},
              std::span<const std::string> remarks = {});

void writeJson(std::ostream &out, const Advice &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
