#ifndef BOUGH_VIEWS_PATTERNS_H
#define BOUGH_VIEWS_PATTERNS_H

#include "bough/Parallelism.h"
#include "bough/views/Sharing.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Patterns : SharingSummary {
  /// If there is a `limitation`, no pattern is named and nothing else is found.
  bough::sharing::Findings found;
};

/// In what pattern do the threads work together? It needs the sharing mode.
Patterns patterns(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Patterns &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
