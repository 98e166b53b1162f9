#ifndef BOUGH_VIEWS_CALLERS_H
#define BOUGH_VIEWS_CALLERS_H

#include "bough/CallGraph.h"
#include "bough/views/CallSites.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Callers : View {
  struct Row {
    FrameId function;
    Cost cost;
    Value calls = 0;
    /// The heaviest first.
    std::vector<CallGraph::Edge> callers, callees;
  };

  /// The heaviest first.
  std::vector<Row> rows;
  /// The calling lines of the edges in `rows`.
  CallSites sites;
};

/// Who calls a function, and what does it call? There is a row for each
/// function that is called `name`. If none is, `name` is taken as a pattern of
/// findFrames(). Throws if that picks no function either.
Callers callers(const Profile &profile, const std::string &name,
                const Selection &selection = {});

void writeJson(std::ostream &out, const Callers &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
