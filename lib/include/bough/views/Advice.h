#ifndef BOUGH_VIEWS_ADVICE_H
#define BOUGH_VIEWS_ADVICE_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Advice : View {
  static constexpr SystemFrames UsualSystem = SystemFrames::Show;

  struct Finding {
    /// "allocation-in-loop", "contended-lock", "not-inlined" or
    /// "not-vectorized".
    std::string kind;
    ContextId context;
    std::string file;
    std::uint32_t line = 0;
    double share = 0; ///< Of the selected time, that is at stake.
    std::string evidence, remedy;
  };

  /// The most at stake first.
  std::vector<Finding> findings;
};

/// What is worth trying? `remarks` are files of `-fsave-optimization-record`,
/// or folders of them. System frames are shown by default.
Advice advise(const Profile &profile, const Selection &selection = {},
              std::span<const std::string> remarks = {});

void writeJson(std::ostream &out, const Advice &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
