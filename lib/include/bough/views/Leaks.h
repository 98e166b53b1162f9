#ifndef BOUGH_VIEWS_LEAKS_H
#define BOUGH_VIEWS_LEAKS_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Leaks : View {
  /// What one context allocated and no one has freed, reachable or not. For an
  /// interval it is how much that has grown.
  struct Row {
    ContextId context;
    Value bytes = 0, blocks = 0;
  };

  /// The most bytes first.
  std::vector<Row> program;
  /// What the C and C++ runtimes keep for themselves, such as streams' buffers.
  std::vector<Row> runtime;
};

/// Which memory is still held? It needs a run with `--with memory`.
Leaks leaks(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Leaks &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
