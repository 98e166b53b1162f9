#ifndef BOUGH_VIEWS_LOOPS_H
#define BOUGH_VIEWS_LOOPS_H

#include "bough/Costs.h"
#include "bough/views/View.h"

#pragma GCC visibility push(default)
namespace bough::views {

struct Loops : View {
  enum class Order : std::uint8_t { Inclusive, Self, Iterations };

  /// One loop, over all its contexts.
  struct Row {
    FrameId loop;
    Cost cost;
    Value reached = 0, iterations = 0;
  };

  /// The heaviest first.
  std::vector<Row> rows;
};

/// Which loops cost the most, and how often do they repeat?
Loops loops(const Profile &profile, const Selection &selection = {},
            Loops::Order order = Loops::Order::Inclusive);

void writeJson(std::ostream &out, const Loops &view,
               Spelling spelling = Spelling::Exported);

} // namespace bough::views
#pragma GCC visibility pop

#endif
