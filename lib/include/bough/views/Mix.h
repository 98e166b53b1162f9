#ifndef BOUGH_VIEWS_MIX_H
#define BOUGH_VIEWS_MIX_H

#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Mix : View {
  struct Row {
    FrameId function; ///< None for the sum over all.
    /// One for each of `classes`.
    std::vector<Value> counts;
    Value total = 0;
  };

  /// The classes of operation, such as "integer" and "load". Each is also a
  /// metric, whose name has "ops-" in front.
  std::vector<std::string> classes;
  Row all;
  /// The most operations first.
  std::vector<Row> rows;
};

/// What kinds of operation did each function run? It needs the lines mode.
Mix mix(const Profile &profile, const Selection &selection = {});

void writeJson(std::ostream &out, const Mix &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
